import {
  type BoundTool,
  type CallContext,
  canonicalJson,
  failure,
  getOwn,
  isRecord,
  REASON_FIELD,
  type ToolCallRequest,
  type ToolReturn,
  type ToolView,
} from '../../core/src';

type Send = (context: CallContext) => AsyncIterable<ToolReturn> | Iterable<Promise<ToolReturn>>;

/**
 * Answers a call that a person has approved in the AI SDK, where only the model's input is shown.
 * It is held first, to learn what would run, and runs if that is what they saw.
 */
export async function* approvedAnswers(
  tools: ToolView,
  request: ToolCallRequest,
  context: CallContext,
  send: Send,
): AsyncGenerator<ToolReturn, void> {
  let held: ToolReturn | undefined;
  let isHeld = false;
  const onHeld = () => (isHeld = true);
  for await (const result of send({ ...context, canAskApproval: true, wasAsked: true, onHeld })) {
    if (isHeld) held = result;
    else yield result;
  }
  if (held === undefined) return;

  const final = reviewable(held.meta.arguments, request, tools);
  if (isAsWritten(final, request.arguments)) {
    yield* send({ ...context, approved: true, approvedArguments: held.meta.arguments });
    return;
  }
  const message =
    `${request.name} has not run: it would run with ${JSON.stringify(final)}, which is not what ` +
    `was approved. Call it again with exactly those arguments.`;
  const denial = failure({ code: 'denied', message }, held.meta);
  tools.auditOutcome(denial, context);
  yield denial;
}

/** Without what a hook added that no model is told of, such as a tenant, and so none can write. */
function reviewable(final: unknown, request: ToolCallRequest, tools: ToolView): unknown {
  const tool = tools.get(request.name) as BoundTool | undefined;
  const { properties } = tool?.advertised.parameters ?? {};
  if (!isRecord(final) || properties === undefined) return final;
  const counts = ([key]: [string, unknown]) =>
    Object.hasOwn(properties, key) || Object.hasOwn(Object(request.arguments), key);
  return Object.fromEntries(Object.entries(final).filter(counts));
}

/** A mend, such as 49 for "49", changes nothing that a reviewer read. */
function isAsWritten(final: unknown, written: unknown): boolean {
  if (Array.isArray(final) && Array.isArray(written)) {
    return (
      final.length === written.length && final.every((item, at) => isAsWritten(item, written[at]))
    );
  }
  if (isRecord(final) && isRecord(written)) {
    return Object.keys({ ...final, ...written }).every(
      (key) => key === REASON_FIELD || isAsWritten(getOwn(final, key), getOwn(written, key)),
    );
  }
  if (final === written || (final === undefined && written === null)) return true;
  return typeof written === 'string' && typeof final !== 'string' && spells(written, final);
}

function spells(text: string, value: unknown): boolean {
  try {
    return canonicalJson(JSON.parse(text)) === canonicalJson(value);
  } catch {
    return false;
  }
}
