import { useEffect, useState } from 'preact/hooks';
import type { Session } from '../src/reports';

/** Where the user is. It lives in the address, so reloading and going back work. */
export interface Place {
  screen?: string | undefined;
  tool?: string | undefined;
  conversation?: string | undefined;
  turn?: string | undefined;
}

const current = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function linkTo(change: Place): string {
  const entries = Object.entries({ ...current(), ...change });
  return `#${new URLSearchParams(entries.filter(([, value]) => value !== undefined))}`;
}

/** Moves without adding to the history, as arrow keys would flood it. */
export function moveTo(change: Place): void {
  history.replaceState(null, '', linkTo(change));
  dispatchEvent(new Event('hashchange'));
}

export function usePlace(): Place {
  const [place, setPlace] = useState(current);
  useEffect(() => {
    const follow = () => setPlace(current());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return place;
}

export interface ScreenProps {
  session: Session;
  place: Place;
  /** Rises when the user asks for fresh data. */
  revision: number;
}
