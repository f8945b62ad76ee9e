import { fieldNames } from '../schema/root';
import { isRecord, remember } from '../support/objects';
import type { LoadedTool } from '../types/tool';
import type { ToolInterceptor } from './interceptor';

export const REASON_FIELD = 'toolcall_reason';

const REASON_SCHEMA = {
  type: 'string',
  description: 'Why you are making this call, in one line.',
};

const declarers = new WeakMap<LoadedTool, boolean>();

/** Only an imported tool can have the field as its own. */
function declaresReason(tool: LoadedTool): boolean {
  return remember(declarers, tool, () => {
    const schema = tool.paramsJsonSchema;
    return fieldNames(schema, schema.$defs ?? {}).includes(REASON_FIELD);
  });
}

/** Asks the model why it makes each call, and keeps the answer away from the tool's arguments. */
export function reasonInterceptor(isOnByDefault: () => boolean): ToolInterceptor {
  return {
    advertise(schema, tool) {
      if (!(tool.thinkAugment ?? isOnByDefault()) || declaresReason(tool)) return schema;
      return { ...schema, properties: { ...schema.properties, [REASON_FIELD]: REASON_SCHEMA } };
    },

    prepare(call) {
      if (!isRecord(call.arguments) || call.arguments[REASON_FIELD] === undefined) return undefined;
      const { [REASON_FIELD]: given, ...rest } = call.arguments;
      return {
        ...call,
        arguments: declaresReason(call.tool) ? call.arguments : rest,
        reason: typeof given === 'string' && given !== '' ? given : call.reason,
      };
    },
  };
}
