import { newDirectory } from '../../stores/test/support/places';
import { describeStore } from './describe-store';

describeStore('FileMemory', newDirectory);
