import type { ComponentChildren } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { count } from '../../src/wording';
import { VirtualList } from './virtual-list';

interface Props<Item> {
  noun: string;
  items: readonly Item[];
  chosen: string | undefined;
  nameOf(item: Item): string;
  /** What else a search looks in. */
  textOf?(item: Item): string;
  onChoose(name: string): void;
  children(item: Item): ComponentChildren;
}

/** A searchable list. Matches in the name come first. */
export function Sidebar<Item>(props: Props<Item>) {
  const { noun, items, chosen, nameOf, textOf, onChoose } = props;
  const [query, setQuery] = useState('');
  const side = useRef<HTMLElement>(null);

  const found = useMemo(() => {
    const words = query.toLowerCase().split(/\s+/);
    const fits = (text: string) => words.every((word) => text.toLowerCase().includes(word));
    const byText = items.filter((item) => fits(`${nameOf(item)} ${textOf?.(item) ?? ''}`));
    return [...new Set([...byText.filter((item) => fits(nameOf(item))), ...byText])];
  }, [items, query]);

  function onKeyDown(event: KeyboardEvent) {
    if ((event.key !== 'Enter' && event.key !== 'ArrowDown') || found[0] === undefined) return;
    event.preventDefault();
    onChoose(nameOf(found[0]));
    side.current?.querySelector<HTMLElement>('.list')?.focus();
  }

  return (
    <aside class="sidebar" ref={side}>
      <div class="search">
        <input
          type="search"
          aria-label={`Search ${noun}s`}
          placeholder={`Search ${noun}s`}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {!query && <kbd>/</kbd>}
      </div>
      <VirtualList
        label={`${noun}s`}
        items={found}
        rowHeight={54}
        active={found.findIndex((item) => nameOf(item) === chosen)}
        onMove={(item) => onChoose(nameOf(item))}
      >
        {props.children}
      </VirtualList>
      <footer aria-live="polite">
        {query && `${found.length.toLocaleString('en-US')} of `}
        {count(items.length, noun)}
      </footer>
    </aside>
  );
}
