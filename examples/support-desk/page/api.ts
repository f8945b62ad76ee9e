import { useEffect } from 'preact/hooks';

export async function get<T>(path: string): Promise<T> {
  const response = await fetch(`/api/${path}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Asks now and every two seconds. A server that is down is simply asked again. */
export function usePolling(ask: () => Promise<unknown>, isOn: boolean, key?: unknown) {
  useEffect(() => {
    if (!isOn) return;
    const poll = () => void ask().catch(() => {});
    const timer = setInterval(poll, 2000);
    poll();
    return () => clearInterval(timer);
  }, [isOn, key]);
}

export const euros = (cents: number) => `€${(cents / 100).toFixed(2)}`;
