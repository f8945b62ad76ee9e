import type { Content, Message } from '../../../core/src';
import { misplaced, type SavedRun } from '../run/checkpoint';
import { addUsage, noUsage, type Outcome } from '../run/result';
import type { RunScope, RunSpan } from '../run/scope';
import { Container, type ContainerOptions } from './container';
import { childInput } from '../toolset/sub-chains';

interface SavedSeq extends SavedRun {
  index: number;
  /** The paused child's input. */
  task: Content;
  child: SavedRun;
}

/** Runs chains one after another, each on the output of the last, until one does not succeed. */
export class SeqChains<Deps = unknown> extends Container<Deps> {
  constructor(options: ContainerOptions<Deps>) {
    super('sequence', options);
  }

  /** @internal */
  override checkSaved(saved: SavedRun | undefined): void {
    super.checkSaved(saved);
    const { index, child } = saved as SavedSeq;
    const chain = this.chains[index];
    if (chain === undefined) throw misplaced(child, `"${this.name}" has fewer chains`);
    chain.checkSaved(child);
  }

  /** @internal */
  protected async perform(
    input: Message,
    scope: RunScope,
    span: RunSpan,
    savedRun: SavedRun | undefined,
  ): Promise<Outcome> {
    const resumed = savedRun as SavedSeq | undefined;
    const usage = noUsage();
    let intermediateMsgs: Message[] = [];
    let truncated: true | undefined;
    let task = resumed?.task ?? input.content;

    for (let index = resumed?.index ?? 0; ; index++) {
      const chain = this.chains[index] as (typeof this.chains)[number];
      const given =
        index === 0 && input.role === 'user'
          ? input
          : childInput(input, task, `${span.id}_${index}`);
      const child = index === resumed?.index ? resumed.child : undefined;
      const outcome = await chain.execute(given, scope, span, child);
      addUsage(usage, outcome.usage);
      truncated ??= outcome.truncated;
      intermediateMsgs = intermediateMsgs.concat(outcome.intermediateMsgs);

      if (outcome.state !== 'succeeded' || index === this.chains.length - 1) {
        const { kind, name } = this;
        const saved: SavedSeq | undefined = outcome.saved && {
          kind,
          name,
          spanId: span.id,
          index,
          task,
          child: outcome.saved,
        };
        return {
          ...outcome,
          input,
          intermediateMsgs,
          usage,
          saved,
          ...(truncated && { truncated }),
        };
      }
      task = outcome.output ?? '';
    }
  }
}
