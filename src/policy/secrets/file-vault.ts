import { join } from 'node:path';
import { z } from 'zod';
import type { Vault } from '../../platform/keychain.js';
import { JsonFile, type Restrict } from './json-file.js';

const Contents = z.strictObject({ values: z.record(z.string(), z.string()).default({}) });

/** For a machine with no keychain. Only the file's permissions protect the values. */
export function fileVault(dataDir: string, restrict?: Restrict): Vault {
  const file = new JsonFile(join(dataDir, 'secrets.values.json'), Contents, restrict);
  return {
    place: `the owner-only file ${file.path}`,
    get: async (account) => file.read().values[account],
    set: async (account, value) => file.write({ values: { ...file.read().values, [account]: value } }),
    async delete(account) {
      const { [account]: _deleted, ...values } = file.read().values;
      await file.write({ values });
    },
  };
}
