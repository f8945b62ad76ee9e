import { lazy, messageOf } from '../../core/src';

type Library = Pick<typeof import('@langchain/core/tools'), 'DynamicStructuredTool'> &
  Pick<typeof import('@langchain/core/messages'), 'ToolMessage'> &
  Pick<typeof import('@langchain/core/utils/json_schema'), 'toJsonSchema'>;

const SUPPORTED = 'toolwright/langchain needs @langchain/core 0.3 (from 0.3.44) or 1';

/** Loads LangChain on first use, and refuses a version that would hide a tool's parameters. */
export const langChain = lazy((): Library => {
  let library: Library;
  try {
    library = {
      DynamicStructuredTool: require('@langchain/core/tools').DynamicStructuredTool,
      ToolMessage: require('@langchain/core/messages').ToolMessage,
      toJsonSchema: require('@langchain/core/utils/json_schema').toJsonSchema,
    };
  } catch (cause) {
    const detail = messageOf(cause).split('\n')[0];
    throw new Error(`${SUPPORTED}. Install it beside toolwright. (${detail})`, { cause });
  }
  if (typeof library.toJsonSchema === 'function') return library;
  throw new Error(`${SUPPORTED}. The installed version has no tools with a JSON Schema.`);
});
