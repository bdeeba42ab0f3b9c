import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KeyStore, type NewKey } from '../../../src/access/keys/key-store.js';
import { hashOf } from '../../../src/access/secrets.js';
import { REFUSED_ENCODINGS, scratchFolder } from './saved.js';

const TERMS: NewKey = { name: 'new', scopes: ['mcp'], access: 'view', expires: undefined };

/** As release 0.1.0 wrote it for the keys `a` to `d`. The third was revoked when no new file could be written. */
const RELEASED = Buffer.from(
  'ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb\tÇağrı’s laptop\t\tmcp,rest\tcontrol\n' +
    '3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d\t上海 🙂\t2099-01-31T18:00:00.000Z\tmcp\tview\n' +
    '#e7d2c03a9507ae265ecf5b5356885a53393a2029d241394997265a1a25aefc6\trévoquée\t\tmcp,rest\tcontrol\n' +
    '18ac3e7343f016890c510e93f935261169d9e3f565436429830faf0934f4f8e4\t"""x"" \uFFFD"\t\tmcp,rest\tcontrol\n',
);

function storeWith(bytes: Buffer) {
  const folder = scratchFolder();
  const path = join(folder, '.apikeys');
  writeFileSync(path, bytes);
  return { store: new KeyStore(folder), path };
}

test('a file that release 0.1.0 wrote opens whole, and a new key changes none of its bytes', async () => {
  const { store, path } = storeWith(RELEASED);
  expect(store.list()).toEqual({
    keys: [
      { hash: hashOf('a'), name: 'Çağrı’s laptop', scopes: ['mcp', 'rest'], access: 'control' },
      { hash: hashOf('b'), name: '上海 🙂', scopes: ['mcp'], access: 'view', expires: Date.UTC(2099, 0, 31, 18) },
      { hash: hashOf('d'), name: '"x" \uFFFD', scopes: ['mcp', 'rest'], access: 'control' },
    ],
    problems: [],
  });
  await store.create(TERMS, 'e');
  expect(readFileSync(path, 'utf8')).toBe(`${RELEASED}${hashOf('e')}\tnew\t\tmcp\tview\n`);
});

test('a line of zeros, as a crash leaves, costs no other key', () => {
  const { keys, problems } = storeWith(Buffer.concat([Buffer.from('\0\0\0\0\n'), RELEASED])).store.list();
  expect(keys).toHaveLength(3);
  expect(problems).toEqual([expect.stringContaining('line 1')]);
});

test.each(REFUSED_ENCODINGS)('a file saved as %s gives no key, says why, and is left as it is', async (_name, save) => {
  const bytes = save(`# keys\r\n${hashOf('a')}\tcafé\r\n${hashOf('b')}\tplain\r\n`);
  const { store, path } = storeWith(bytes);
  expect(store.list()).toEqual({ keys: [], problems: [expect.stringMatching(/encoding is .*save it as UTF-8/)] });
  const refusal = {
    code: 'STORAGE_FAILED',
    message: expect.stringContaining('encoding is'),
    remediation: expect.stringContaining('save it as UTF-8'),
  };
  await expect(store.create(TERMS)).rejects.toMatchObject(refusal);
  await expect(store.revoke('plain')).rejects.toMatchObject(refusal);
  expect(readFileSync(path)).toEqual(bytes);
});
