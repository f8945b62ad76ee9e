const PATHS = {
  mark: 'M6 2.5H5A1.5 1.5 0 0 0 3.5 4v2.5L2 8l1.5 1.5V12A1.5 1.5 0 0 0 5 13.5h1m4-11h1A1.5 1.5 0 0 1 12.5 4v2.5L14 8l-1.5 1.5V12a1.5 1.5 0 0 1-1.5 1.5h-1M8 7.5v1',
  refresh: 'M13.5 8a5.5 5.5 0 1 1-1.7-4l1.7 1.6m0-3.1v3.1h-3.1',
  theme: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7Z',
  chevron: 'm6 4 4 4-4 4',
  succeeded: 'm3.5 8.5 3 3 6-7',
  failed: 'm4.5 4.5 7 7m0-7-7 7',
  denied: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11ZM4.2 11.8l7.6-7.6',
  interrupted: 'M9 2 4 9h4l-1 5 5-7H8Z',
  pending: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11ZM8 5v3l2 1.5',
  awaited: 'M8 2.5v7m-3-3 3 3 3-3M3 11v2.5h10V11',
  running: 'M5 3.5v9l7.5-4.5Z',
  paused: 'M6 4v8m4-8v8',
  unknown: 'M4.5 8h7',
  speech: 'M3 3.5h10v7H7.5L5 13v-2.5H3Z',
  lock: 'M4 7.5h8v6H4Zm1.5 0V5a2.5 2.5 0 0 1 5 0v2.5',
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
