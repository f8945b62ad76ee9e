const KEY = 'toolwright-theme';

const { style } = document.documentElement;

export function restoreTheme(): void {
  style.colorScheme = withStorage((storage) => storage.getItem(KEY)) ?? '';
}

export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  style.colorScheme = (style.colorScheme || system) === 'dark' ? 'light' : 'dark';
  withStorage((storage) => storage.setItem(KEY, style.colorScheme));
}

function withStorage<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(localStorage);
  } catch {
    // A browser that blocks site data forgets the theme, and that is all.
    return undefined;
  }
}
