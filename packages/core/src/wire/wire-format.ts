import { mendedArguments } from '../arguments/read';
import type { Attachment } from '../types/messages';
import type { ToolSchema } from '../types/model';
import { requireFormat, toWireTools } from './formats';
import { forGrammar } from './grammar';
import { inlineReferences } from './inline-references';
import { escapeField, renameFields, unescapeField, wireName } from './names';
import { type ReadReply, readReply, type WireResponses } from './replies';
import {
  type CallResult,
  imageRefusal,
  WIRE_IMAGES,
  type WireAttachment,
  type WireResults,
  writeAttachment,
  writeResults,
} from './results';
import type { ModelFormat, WireTools } from './shapes';
import { dropAbsentNulls } from './strict/nulls';

/** How one vendor's API spells tools, calls and results. */
export interface WireFormat<Format extends ModelFormat> {
  /**
   * A request's `tools`. `inline` copies definitions into place, for a server that loses `$ref`.
   * `grammar` says in words the constraints that llama.cpp cannot compile.
   */
  writeTools(
    tools: readonly ToolSchema[],
    options?: { strict?: boolean; inline?: boolean; grammar?: boolean },
  ): WireTools[Format];
  /** A tool's name as the vendor takes it. A registry accepts calls under either. */
  writeName(name: string): string;
  /** The arguments of an earlier call, with the field names that `writeTools` gave. */
  writeArguments(args: Record<string, unknown>): Record<string, unknown>;
  /** The reverse. It gives `args` itself if no name changes. `readReply` does this by itself. */
  readArguments(args: unknown): unknown;
  /** The object that a registry reads from faulty JSON, if it reads any. */
  mendArguments(args: unknown): Record<string, unknown> | undefined;
  /** The arguments of a strict tool's call, without the nulls that stand for absent fields. */
  dropAbsentNulls(tool: ToolSchema, args: unknown): unknown;
  /** The calls of a whole response, and how it ended. */
  readReply(response: WireResponses[Format]): ReadReply;
  /** The messages that answer one reply's calls. */
  writeResults(results: readonly CallResult[]): WireResults[Format];
  /** An image, or a file that the model reads. */
  writeImage(part: Attachment): WireAttachment<Format>;
  /** Words to send in place of an image of a type that the vendor refuses. */
  imageRefusal(image: Attachment): string | undefined;
}

/** For a `Model` over an API that speaks one of the known formats. */
export function wireFormat<Format extends ModelFormat>(format: Format): WireFormat<Format> {
  requireFormat(format, Object.keys(WIRE_IMAGES));
  const escapes = format === 'anthropic';
  return {
    writeTools(tools, { strict = false, inline = false, grammar = false } = {}) {
      const reshaped = (tool: ToolSchema) => {
        const parameters = grammar ? forGrammar(tool.parameters).schema : tool.parameters;
        return { ...tool, parameters: inline ? inlineReferences(parameters) : parameters };
      };
      return toWireTools(format, inline || grammar ? tools.map(reshaped) : tools, { strict });
    },
    writeName: (name) => wireName(name, format),
    writeArguments: (args) => (escapes ? renameFields(args, escapeField) : args),
    readArguments: (args) => (escapes ? renameFields(args, unescapeField) : args),
    mendArguments: mendedArguments,
    // Only OpenAI's strict mode makes the model send null for a field that it would leave out.
    dropAbsentNulls: ({ parameters }, args) =>
      format.startsWith('openai') ? dropAbsentNulls(parameters, args) : args,
    readReply: (response) => readReply(format, response),
    writeResults: (results) => writeResults(format, results),
    writeImage: (part) => writeAttachment(format, part),
    imageRefusal: (image) => imageRefusal(format, image),
  };
}
