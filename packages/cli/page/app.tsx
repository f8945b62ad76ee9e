import { useLayoutEffect, useState } from 'preact/hooks';
import type { Session } from '../src/reports';
import { Icon } from './parts/icon';
import { Loaded } from './parts/notices';
import { Problems } from './parts/problems';
import { linkTo, moveTo, usePlace } from './place';
import { useAnswer } from './server';
import { switchTheme } from './theme';
import { ToolsScreen } from './tools/tools-screen';
import { ConversationsScreen } from './traces/conversations-screen';

const SCREENS = [
  ['tools', 'Tools'],
  ['conversations', 'Conversations'],
  ['view', 'Model’s view'],
] as const;

export function App() {
  return (
    <Loaded answer={useAnswer('session', {})}>{(session) => <Shell session={session} />}</Loaded>
  );
}

function Shell({ session }: { session: Session }) {
  const place = usePlace();
  const [revision, setRevision] = useState(0);
  const [screen] = SCREENS.find(([id]) => id === place.screen) ?? SCREENS[session.module ? 0 : 1];
  const refresh = () => setRevision((last) => last + 1);
  useShortcuts(refresh);

  return (
    <>
      <header class="top">
        <span class="brand">
          <Icon name="mark" /> Toolwright
        </span>
        <nav aria-label="Screens">
          {SCREENS.map(([id, label], at) => (
            <a
              href={linkTo({ screen: id })}
              aria-current={id === screen ? 'page' : undefined}
              aria-keyshortcuts={String(at + 1)}
            >
              {label}
            </a>
          ))}
        </nav>
        <span class="source clip">{screen === 'tools' ? session.module : session.memory}</span>
        <button class="quiet" aria-label="Refresh" title="Refresh (R)" onClick={refresh}>
          <Icon name="refresh" />
        </button>
        <button class="quiet" aria-label="Switch theme" title="Light or dark" onClick={switchTheme}>
          <Icon name="theme" />
        </button>
      </header>
      {session.module && <Problems />}
      {/* Both stay alive, so that a look at a trace neither cancels a call nor clears its form. */}
      <div class="screen" hidden={screen !== 'tools'}>
        <ToolsScreen session={session} place={place} revision={revision} />
      </div>
      <div class="screen" hidden={screen === 'tools'}>
        <ConversationsScreen session={session} place={place} revision={revision} />
      </div>
    </>
  );
}

function useShortcuts(refresh: () => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping = (event.target as Element).matches(
        'input:not([type=radio]), textarea, select',
      );
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      const screen = SCREENS[Number(event.key) - 1]?.[0];
      if (screen) moveTo({ screen }, 'jump');
      else if (event.key === 'r') refresh();
      else if (event.key === '/')
        document.querySelector<HTMLElement>('.screen:not([hidden]) [type=search]')?.focus();
      else return;
      event.preventDefault();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
