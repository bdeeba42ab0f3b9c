/** Serves the web page, which the build puts in dist/web. */
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FastifyInstance } from 'fastify';
import { ScreenControlError } from '../protocol/errors.js';

const FOLDER = fileURLToPath(new URL('../web', import.meta.url));
const INDEX = 'index.html';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "script-src-attr 'none'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': POLICY,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
};

/** An install without the page still serves the API. */
function builtFiles(): string[] {
  try {
    return readdirSync(FOLDER).filter((name) => extname(name) in TYPES);
  } catch {
    return [];
  }
}

function notBuilt(): never {
  throw new ScreenControlError('NOT_FOUND', 'The web page has not been built.', {
    remediation: 'Run `npm run build`, then restart the server.',
  });
}

/** The names of its files, by their paths in a request. No such path reaches the disk. */
export function pageFiles(): Map<string, string> {
  return new Map([INDEX, ...builtFiles()].map((name) => [name === INDEX ? '/' : `/${name}`, name]));
}

export async function sendPageFile(response: ServerResponse, name: string): Promise<void> {
  const bytes = await readFile(join(FOLDER, name)).catch(notBuilt);
  response.writeHead(200, { ...HEADERS, 'Content-Type': TYPES[extname(name)], 'Content-Length': bytes.length });
  response.end(bytes);
}

export function addPageRoutes(app: FastifyInstance): void {
  for (const [path, name] of pageFiles()) {
    app.get(path, { config: { open: true } }, async (_request, reply) => {
      await sendPageFile(reply.raw, name);
      reply.hijack();
    });
  }
}
