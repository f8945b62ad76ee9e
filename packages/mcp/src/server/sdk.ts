import { lazy, messageOf } from '../../../core/src';

// Each loads on first use, so that a program that is only a client needs no server package.
// Bundlers let a package be absent only if its `require` stands inside a `try`.

export const serverSdk = lazy((): typeof import('@modelcontextprotocol/server') => {
  try {
    return withExport(require('@modelcontextprotocol/server'), 'createMcpHandler');
  } catch (cause) {
    throw unusable(cause);
  }
});

export const stdioSdk = lazy((): typeof import('@modelcontextprotocol/server/stdio') => {
  try {
    return withExport(require('@modelcontextprotocol/server/stdio'), 'serveStdio');
  } catch (cause) {
    throw unusable(cause);
  }
});

export const nodeSdk = lazy((): typeof import('@modelcontextprotocol/node') => {
  try {
    return withExport(require('@modelcontextprotocol/node'), 'toNodeHandler');
  } catch (cause) {
    throw unusable(cause);
  }
});

function withExport<Sdk extends object>(sdk: Sdk, name: string): Sdk {
  if (name in sdk) return sdk;
  throw new Error(`The installed version has no ${name}`);
}

const unusable = (cause: unknown) =>
  new Error(
    'Serving MCP needs @modelcontextprotocol/server, and over HTTP also ' +
      '@modelcontextprotocol/node. Install version 2 of them beside toolwright. ' +
      `(${messageOf(cause).split('\n')[0]})`,
    { cause },
  );
