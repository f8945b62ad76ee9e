import type { ComponentChildren } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { count, hasWords } from '../../src/wording';
import type { Move } from '../place';
import { VirtualList } from './virtual-list';

interface Props<Item> {
  noun: string;
  items: readonly Item[];
  chosen: string | undefined;
  nameOf(item: Item): string;
  /** Whether an item that the query does not name is found all the same. */
  mentions(item: Item, query: string): boolean;
  onQuery?(query: string): void;
  /** Controls that narrow the list, and what they let through. */
  filter?: { controls: ComponentChildren; key: string; admits(item: Item): boolean };
  /** Said in place of the count. */
  status?: string | undefined;
  onChoose(name: string, move: Move): void;
  children(item: Item): ComponentChildren;
}

/** A searchable list. The exact name comes first, and then other matches in the name. */
export function Sidebar<Item>(props: Props<Item>) {
  const { noun, items, chosen, nameOf, mentions, filter, onChoose } = props;
  const [typed, setTyped] = useState('');
  const side = useRef<HTMLElement>(null);
  const query = typed.trim();

  const found = useMemo(() => {
    const admitted = filter ? items.filter(filter.admits) : items;
    if (query === '') return admitted;
    const lower = query.toLowerCase();
    const ranks = [
      (item: Item) => nameOf(item) === query,
      (item: Item) => nameOf(item).toLowerCase() === lower,
      (item: Item) => nameOf(item).toLowerCase().startsWith(lower),
      (item: Item) => hasWords(nameOf(item), query),
      (item: Item) => mentions(item, query),
    ];
    return [...new Set(ranks.flatMap((fits) => admitted.filter(fits)))];
  }, [items, query, mentions, filter]);

  function onKeyDown(event: KeyboardEvent) {
    if ((event.key !== 'Enter' && event.key !== 'ArrowDown') || found[0] === undefined) return;
    event.preventDefault();
    onChoose(nameOf(found[0]), 'jump');
    side.current?.querySelector<HTMLElement>('.list')?.focus();
  }

  return (
    <aside class="sidebar" ref={side}>
      <div class="search">
        <input
          type="search"
          aria-label={`Search ${noun}s`}
          placeholder={`Search ${noun}s`}
          value={typed}
          onInput={({ currentTarget: { value } }) => {
            setTyped(value);
            props.onQuery?.(value.trim());
          }}
          onKeyDown={onKeyDown}
        />
        {!typed && <kbd>/</kbd>}
      </div>
      {filter?.controls}
      <VirtualList
        label={`${noun}s`}
        items={found}
        rowHeight={54}
        active={found.findIndex((item) => nameOf(item) === chosen)}
        topKey={
          found.length < items.length || query ? [query, filter?.key, found.length].join() : ''
        }
        onMove={(item, _, isPress) => onChoose(nameOf(item), isPress ? 'jump' : 'step')}
      >
        {props.children}
      </VirtualList>
      <footer aria-live="polite">
        {props.status ?? (
          <>
            {(query || found.length < items.length) &&
              `${found.length.toLocaleString('en-US')} of `}
            {count(items.length, noun)}
          </>
        )}
      </footer>
    </aside>
  );
}
