// One file, so that all of these share one browser and one installed project.
import { describeCalls } from './browser/calls';
import { describePlaces } from './browser/places';
import { describeTools } from './browser/tools';
import { describeTraces } from './browser/traces';
import { describeTurns } from './browser/turns';
import { useBrowser } from './support/browser';
import { useProject } from './support/project';

const setting = { ...useProject(['pg']), open: useBrowser() };

describe('tools', () => describeTools(setting));
describe('calls', () => describeCalls(setting));
describe('traces', () => describeTraces(setting));
describe('turns', () => describeTurns(setting));
describe('places', () => describePlaces(setting));
