import { useState } from 'preact/hooks';
import type { Session } from '../src/reports';

/** Where the user is. It lives in the address, so reloading and going back work. */
export interface Place {
  screen?: string | undefined;
  tool?: string | undefined;
  conversation?: string | undefined;
  /** The filter on the list of conversations. */
  show?: string | undefined;
  turn?: string | undefined;
  /** Within the turn's tree. */
  row?: string | undefined;
  /** Among the turn's requests. */
  request?: string | undefined;
}

/** Browsers refuse to change the address as often as a held key repeats. */
const ADDRESS_INTERVAL_MS = 350;

const inAddress = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

let current = inAddress();
let follower: (place: Place) => void = () => {};
let writtenAt = -Infinity;
let timer: number | undefined;

addEventListener('hashchange', () => {
  clearTimeout(timer);
  follower((current = inAddress()));
});

export function linkTo(change: Place): string {
  const entries = Object.entries({ ...current, ...change });
  return `#${new URLSearchParams(entries.filter(([, value]) => value !== undefined))}`;
}

/** Back undoes a jump. It passes over steps, as arrow keys would flood the history. */
export type Move = 'jump' | 'step';

export function moveTo(change: Place, move: Move = 'step'): void {
  clearTimeout(timer);
  const isJump = move === 'jump' && linkTo(change) !== linkTo({});
  if (isJump) {
    writeAddress();
    history.pushState(null, '', linkTo(change));
  }
  follower((current = { ...current, ...change }));
  if (isJump) return;
  const wait = writtenAt + ADDRESS_INTERVAL_MS - performance.now();
  if (wait > 0) timer = setTimeout(writeAddress, wait);
  else writeAddress();
}

function writeAddress(): void {
  writtenAt = performance.now();
  history.replaceState(null, '', linkTo({}));
}

/** For the one component at the top. */
export function usePlace(): Place {
  const [place, setPlace] = useState(current);
  follower = setPlace;
  return place;
}

export interface ScreenProps {
  session: Session;
  place: Place;
  /** Rises when the user asks for fresh data. */
  revision: number;
}
