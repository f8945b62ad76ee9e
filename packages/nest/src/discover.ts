import type { Class, Logger, ToolRegistry, ToolSource } from '../../core/src';
import type { Application } from './application';
import {
  existingProviders,
  listedIn,
  type Provided,
  replacedClassOf,
  toolClassOf,
  toolsOrStandIns,
} from './find-tools';

/**
 * The application's providers that have tools, but for the classes that one of our modules lists.
 * Those keep the namespace and the guards that they were given there.
 */
function unlisted(app: Application): (Provided & { type: Class })[] {
  const wrappers = app.modules().flatMap(listedIn);
  const listed = new Set(wrappers.flatMap(({ wrapper }) => [wrapper.token, toolClassOf(wrapper)]));
  const found = existingProviders(app).flatMap((provided) => {
    const type = toolClassOf(provided.wrapper) ?? replacedClassOf(provided.wrapper);
    const { token } = provided.wrapper;
    const isListed = listed.has(type) || (typeof token === 'function' && listed.has(token));
    return type && !isListed ? [{ ...provided, type }] : [];
  });
  // A class that several modules provide counts once: the last, which is the one `app.get` gives.
  return found.filter(
    (one) =>
      one ===
      found.findLast(
        ({ type, wrapper }) => type === one.type && wrapper.token === one.wrapper.token,
      ),
  );
}

export function discoverTools(app: Application): ToolSource[] {
  return [...new Set(unlisted(app).flatMap((provided) => toolsOrStandIns(provided, app)))];
}

export function warnOfUnregistered(app: Application, registry: ToolRegistry, logger: Logger): void {
  const owners = new Set(registry.offered.map((tool) => tool.definition.owner.split('.')[0]));
  const names = new Set(
    unlisted(app).flatMap(({ type }) => (owners.has(type.name) ? [] : type.name)),
  );
  if (names.size === 0) return;
  logger.warn(
    `ToolwrightModule: the tools of ${[...names].join(', ')} are not registered. Pass ` +
      `{ discover: true } to forRoot to register them, or { discover: false } if that is meant.`,
  );
}
