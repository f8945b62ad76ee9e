const { ENTRY, KIND } = process.env;
const output = { entryFileNames: 'main.mjs' };

export default {
  logLevel: 'warn',
  // A server build leaves packages out unless it is told otherwise.
  ssr: { noExternal: true },
  build: {
    minify: true,
    ssr: KIND === 'server',
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { input: ENTRY, output },
  },
};
