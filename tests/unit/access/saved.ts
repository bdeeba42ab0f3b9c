import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { onTestFinished } from 'vitest';

export const SEEDED = { seed: 20_261_225, numRuns: 150 };

/** The ways in which editors and shells save text. */
const ENCODINGS: Record<string, (text: string) => Buffer> = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a BOM': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16 from PowerShell': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
};

/** Ways of saving that only a guess could read. */
export const REFUSED_ENCODINGS = Object.entries<(text: string) => Buffer>({
  'Windows-1252': (text) => Buffer.from(text, 'latin1'),
  'UTF-16 without a BOM': (text) => Buffer.from(text, 'utf16le'),
  'ASCII as UTF-16 without a BOM': (text) => Buffer.from(text.replace(/\P{ASCII}/gu, 'x'), 'utf16le'),
  'ASCII as big-endian UTF-16 without a BOM': (text) =>
    Buffer.from(text.replace(/\P{ASCII}/gu, 'x'), 'utf16le').swap16(),
  'UTF-32': (text) => Buffer.from(Uint32Array.from(`\uFEFF${text}`, (character) => character.charCodeAt(0)).buffer),
});

export const anyWayOfSaving = fc
  .tuple(fc.constantFrom(...Object.values(ENCODINGS)), fc.constantFrom('\n', '\r\n', '\r'))
  .map(
    ([encode, lineEnd]) =>
      (text: string) =>
        encode(text.replaceAll('\n', lineEnd)),
  );

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'screen-control-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
