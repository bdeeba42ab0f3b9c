import { SecretStore } from '../policy/secrets/store.js';
import { hasCode } from '../protocol/errors.js';
import { type Check, failure } from './check.js';

const name = 'secrets';

/** It reads no value, so a locked keychain raises no prompt. */
export async function secretsCheck(dataDir: string): Promise<Check> {
  const store = new SecretStore(dataDir);
  try {
    const secrets = store.list();
    const inKeychain = secrets.filter((secret) => secret.store === 'keychain').length;
    const inFile = `${secrets.length - inKeychain} in ${store.file.place}`;
    const keychain = await store.keychain();
    if (keychain) {
      const parts = [`${inKeychain} in ${keychain.place}`, ...(secrets.length > inKeychain ? [inFile] : [])];
      return { name, status: 'ok', detail: parts.join(', ') };
    }
    if (inKeychain === 0) return { name, status: 'ok', detail: `${inFile}, as there is no keychain here` };
    const detail = `${inKeychain} in a keychain that does not run in this session, ${inFile}`;
    return { name, status: 'limited', detail, fix: 'Log in to the desktop that has it, or set them again.' };
  } catch (error) {
    return { ...failure(name, error, 'limited'), ...(hasCode(error, 'KEYCHAIN_UNAVAILABLE') && { fix: undefined }) };
  }
}
