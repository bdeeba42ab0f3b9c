/** Answers one request to the keychain. Its parent then ends it. */
import type { KeychainReply, KeychainRequest } from './keychain.js';

const SERVICE = 'screen-control';

async function answer(request: KeychainRequest): Promise<KeychainReply> {
  const library = await import('@napi-rs/keyring').catch(() => undefined);
  if (!library) return { error: 'the optional package @napi-rs/keyring is not installed for this system' };
  // Left to choose, the library falls back to the kernel's keyring, which a reboot empties.
  const entry = new library.AsyncEntry(SERVICE, request.account, { linux: { store: 'secret-service' } });
  if (request.do === 'get') return { value: (await entry.getPassword()) ?? undefined };
  await (request.do === 'set' ? entry.setPassword(request.value) : entry.deleteCredential());
  return {};
}

// A plain exit would wait for the thread that waits for the keychain.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.once('message', async (request: KeychainRequest) => {
  process.send?.(await answer(request).catch((error: Error) => ({ error: error.message })));
});
