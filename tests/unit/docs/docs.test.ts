import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { GENERATED_FILES } from '../../../scripts/generate/files.js';
import { ERROR_STATUS } from '../../../src/protocol/errors.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');

test.each(Object.entries(GENERATED_FILES))('%s is up to date', (path, contents) => {
  expect(read(path), 'Run `npm run generate`').toBe(contents());
});

test('troubleshooting has every error code, with its status', () => {
  const rows = read('docs/troubleshooting.md').matchAll(/^\| `([A-Z_]+)` +\| (\d+)/gm);
  expect(Object.fromEntries([...rows].map(([, code, status]) => [code, Number(status)]))).toEqual(ERROR_STATUS);
});

test('every link between pages leads to a page, and to its heading', () => {
  const inDocs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) =>
    join('docs', name),
  );
  const pages = [...readdirSync(ROOT), ...inDocs].filter((name) => name.endsWith('.md'));
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title = '']) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page} ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
