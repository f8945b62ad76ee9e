import { remember } from '../../../core/src';

interface Node<Span> {
  span: Span;
  parent?: Node<Span> | undefined;
  /** In time order. */
  children: Node<Span>[];
}

/** Spans under their callers, kept in order as they arrive, so that its end is cheap to read. */
export class SpanTree<Span extends { callerId: string | null; startedAt: number }> {
  readonly #nodes = new Map<string | null, Node<Span>>();
  readonly #roots: Node<Span>[] = [];
  /** A caller's records come after those of its sub-chains, which stand as roots until then. */
  readonly #orphans = new Map<string | null, Node<Span>[]>();

  add(id: string, span: Span): void {
    const parent = this.#nodes.get(span.callerId);
    const node: Node<Span> = { span, parent, children: [] };
    this.#nodes.set(id, node);
    this.#adoptOrphans(id, node);
    insertByTime(parent?.children ?? this.#roots, node);
    if (!parent) remember(this.#orphans, span.callerId, () => []).push(node);
  }

  /** Undoes the latest `add`. */
  remove(id: string): void {
    const node = this.#nodes.get(id);
    if (node === undefined) return;
    this.#nodes.delete(id);
    const siblings = node.parent?.children ?? this.#roots;
    siblings.splice(siblings.lastIndexOf(node), 1);
    const orphans = this.#orphans.get(node.span.callerId);
    if (orphans?.at(-1) === node) orphans.pop();
    for (const child of node.children) {
      child.parent = undefined;
      insertByTime(this.#roots, child);
    }
  }

  /** From the last line of the drawn tree up to the first. */
  *fromTheEnd(): Generator<{ span: Span; depth: number }> {
    const path: { node?: Node<Span>; unread: number }[] = [{ unread: this.#roots.length }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const child = (top.node?.children ?? this.#roots)[--top.unread];
      if (child) {
        path.push({ node: child, unread: child.children.length });
        continue;
      }
      path.pop();
      if (top.node) yield { span: top.node.span, depth: path.length - 1 };
    }
  }

  #adoptOrphans(id: string, parent: Node<Span>): void {
    const orphans = this.#orphans.get(id);
    if (orphans === undefined) return;
    let root = parent;
    while (root.parent) root = root.parent;
    // Tags that form a cycle leave its first span as a root.
    const adopted = orphans.filter((orphan) => orphan !== root);
    for (const child of adopted.toReversed()) this.#roots.splice(this.#roots.lastIndexOf(child), 1);
    for (const child of adopted) {
      child.parent = parent;
      insertByTime(parent.children, child);
    }
  }
}

function insertByTime<Span extends { startedAt: number }>(list: Node<Span>[], node: Node<Span>) {
  const before = list.findLastIndex(({ span }) => !(span.startedAt > node.span.startedAt));
  list.splice(before + 1, 0, node);
}
