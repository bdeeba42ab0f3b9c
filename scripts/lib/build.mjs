import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmdirSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runTool, say } from './run.mjs';

const JOIN_CONFIG = 'scripts/lib/join.config.mjs';
/** The output is watched too, so that a file changed or deleted there is put right. */
const WATCHED = [
  'src',
  'web',
  'scripts/lib/build.mjs',
  JOIN_CONFIG,
  'tsconfig.json',
  'package.json',
  'package-lock.json',
  'dist',
];
const STAMP = join(root, 'dist', '.stamp');

/** Builds dist from nothing, so that no file outlives its source. Does nothing if nothing has changed. */
export function build() {
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint()) return;
  say('Building...');
  if (existsSync(join(root, 'dist'))) empty(join(root, 'dist'));
  runTool('tsc');
  runTool('vite', ['build', '--config', JOIN_CONFIG, '--configLoader', 'native']);
  runTool('wat2wasm', ['src/util/pixels.wat', '--output', 'dist/util/pixels.wasm']);
  runTool('vite', ['build', 'web', '--configLoader', 'native']);
  writeFileSync(STAMP, fingerprint());
}

/**
 * Not `rmSync`: in many releases of Node 24 on Windows, it does nothing or crashes on a path that is not ASCII.
 * @param {string} folder
 */
function empty(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      empty(path);
      rmdirSync(path);
    } else {
      unlinkSync(path);
    }
  }
}

function fingerprint() {
  const hash = createHash('sha256');
  /** @param {string} path */
  const visit = (path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path).sort()) visit(join(path, name));
    else if (stats && path !== STAMP) hash.update(`${path} ${stats.size} ${stats.mtimeMs}\n`);
  };
  for (const path of WATCHED) visit(join(root, path));
  return hash.digest('hex');
}
