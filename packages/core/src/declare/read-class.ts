import type { PromptSource } from '../prompt/tool-prompts';
import type { Logger } from '../support/logger';
import { snakeCase } from '../support/text';
import { ToolDefinitionError } from '../types/errors';
import { nameFromClass } from './class-name';
import { type Declaration, promptSourceOf } from './declaration';
import { refuseGuardsOfARun } from './external';
import { classNotes, isOfUnknownClass, methodNotes, strayInterceptors } from './gather';
import type { Notes } from './notes';
import { invalidOption } from './options';

/** The members that the SDK looks for on a tool's instance. */
interface ToolInstance {
  toolName?: string;
  toolDescription?: string;
  formatToPrompt?: PromptSource['format'];
  formatOutput?: Declaration['formatOutput'];
  [method: string]: unknown;
}

type Method = (...args: unknown[]) => unknown;

/** Whether a class or an instance has `@Tool` on itself or on a method. */
export function hasTools(source: object): boolean {
  const instance = (typeof source === 'function' ? source.prototype : source) as object | undefined;
  if (typeof instance !== 'object') return false;
  return [classNotes(instance), ...methodNotes(instance).values()].some((notes) => notes.tool);
}

/**
 * Reads what the decorators noted: one declaration for each tool of the instance. `askedFor` is the
 * prototype of the class that was registered, if one was.
 */
export function readInstance(source: object, logger: Logger, askedFor?: object): Declaration[] {
  const instance = source as ToolInstance;
  const className = instance.constructor?.name || 'An unnamed class';
  const shared = classNotes(instance);
  const methods = methodNotes(instance);
  const keys = toolMethods(instance, className, shared, methods);
  const prompt = readPrompt(instance, className, [shared, ...methods.values()]);

  return keys.map((key) => {
    const notes = methods.get(key) ?? {};
    const isClassTool = key === 'run' && shared.tool !== undefined;
    const owner = isClassTool ? className : `${className}.${key}`;
    const options: Declaration['options'] = { ...(isClassTool && shared.tool), ...notes.tool };
    options.endsRun = notes.endsRun ?? shared.endsRun;
    options.external = notes.external ?? shared.external;
    options.retain = notes.retain ?? shared.retain;
    options.thinkAugment = notes.thinkAugment ?? shared.thinkAugment;
    if (keys.length === 1) {
      options.name = instance.toolName ?? options.name;
      options.description = instance.toolDescription ?? options.description;
    }
    options.name ??= isClassTool
      ? nameFromClass(instance.constructor?.name, logger)
      : snakeCase(key);
    if (isOfUnknownClass(instance, key)) {
      logger.warn(
        `${className}.${key} was copied from another class, whose own guards cannot be seen and ` +
          `do not apply. Put them on the method, or on ${className}.`,
      );
    }
    const own = [...(shared.interceptors ?? []), ...(notes.interceptors ?? [])];
    if (options.external) refuseGuardsOfARun(owner, isClassTool ? own : (notes.interceptors ?? []));
    const stray = strayInterceptors(instance, key, askedFor).filter((one) => !own.includes(one));
    return {
      owner,
      options,
      method: instance[key] as Method,
      key,
      instance,
      contextIndexes: notes.contextIndexes ?? shared.contextIndexes,
      interceptors: [...new Set(stray), ...own],
      prompt,
      formatOutput: instance.formatOutput && ((...args) => instance.formatOutput?.(...args)),
    };
  });
}

function toolMethods(
  instance: ToolInstance,
  className: string,
  shared: Notes,
  methods: Map<string, Notes>,
): string[] {
  const keys = [...methods].filter(([, notes]) => notes.tool).map(([key]) => key);
  if (shared.tool && !keys.includes('run')) keys.unshift('run');
  if (keys.length === 0) {
    throw new ToolDefinitionError(
      'missing_tool',
      `${className}: only a class or a method with @Tool can be registered, and it has none. ` +
        `Add @Tool({ description: '…' }), or use defineTool.`,
    );
  }
  const needsNoRun = shared.tool !== undefined && shared.external === true;
  if (shared.tool && !needsNoRun && typeof instance.run !== 'function') {
    throw new ToolDefinitionError(
      'missing_run',
      `${className}: a class with @Tool needs a run method, and it has none. ` +
        `Add run(args), or move @Tool onto the methods that are tools.`,
    );
  }
  const gone = keys.find(
    (key) => typeof instance[key] !== 'function' && !(key === 'run' && needsNoRun),
  );
  if (gone !== undefined) {
    throw new ToolDefinitionError(
      'missing_run',
      `${className}.${gone}: a tool must be a method, and other code has made it something else. ` +
        `Look at its other decorators, and at fields of the same name.`,
    );
  }
  // A guard on a method that is no tool would protect nothing, silently.
  const stray = [...methods].find(([key]) => !keys.includes(key) && key !== 'formatToPrompt');
  if (stray) {
    throw new ToolDefinitionError(
      'missing_tool',
      `${className}.${stray[0]}: its decorators apply only to a tool, and it has no @Tool. ` +
        `Add @Tool({ description: '…' }), or remove them.`,
    );
  }
  if (keys.length > 1 && (instance.toolName ?? instance.toolDescription) !== undefined) {
    const fix = 'Remove them, and tell instances apart with a namespace';
    throw invalidOption(className, `toolName and toolDescription fit a class of one tool. ${fix}`);
  }
  return keys;
}

function readPrompt(instance: ToolInstance, className: string, notes: Notes[]) {
  const declared = notes.flatMap(({ positions }) => (positions ? [positions] : []));
  if (new Set(declared.map((positions) => JSON.stringify(positions))).size > 1) {
    const fix = 'Put one @PromptPosition on the class';
    throw invalidOption(className, `its one formatToPrompt has several positions. ${fix}`);
  }
  const format: PromptSource['format'] | undefined =
    instance.formatToPrompt && ((context) => instance.formatToPrompt?.(context));
  return promptSourceOf(className, declared[0], format, '@PromptPosition(chat, desk)');
}
