import { AuditFiles } from '../access/audit/files.js';
import { AuditLog } from '../access/audit/log.js';
import { Credentials } from '../access/credentials.js';
import { KeyStore } from '../access/keys/key-store.js';
import type { Services } from '../api/services.js';
import { messageOf } from '../protocol/errors.js';
import { Tunnel } from '../tunnel/index.js';
import { ignore } from '../util/async.js';
import type { ServiceOptions } from './service-options.js';

export async function openAccess(options: ServiceOptions): Promise<Pick<Services, 'credentials' | 'audit' | 'tunnel'>> {
  const { dataDir, host, log, teardown, mcpUrl } = options;
  const restrictLater = (path: string): void =>
    void host.restrictToOwner(path).catch((error) => log.warn({}, messageOf(error)));
  const audit = await AuditLog.open(new AuditFiles(dataDir, undefined, restrictLater), log);
  teardown.add(() => audit.close());
  const keys = new KeyStore(dataDir, (path) => host.restrictToOwner(path));
  keys.on('problem', (problem) => log.warn({}, problem)).list();
  const credentials = new Credentials(keys);
  teardown.add(() => credentials.close());
  const tunnel = new Tunnel({ target: mcpUrl, dataDir, host, keys, audit, log });
  return { credentials, audit, tunnel };
}

export function connectAccess({ credentials, audit, supervisor }: Services): void {
  // What cannot be lifted now stays on record, for the watchdog.
  credentials.on('ended', ({ id }) => void supervisor.releaseEverything(id).catch(ignore));
  supervisor.on('intervention', (cause) => audit.add({ caller: 'server', action: cause, outcome: 'ok' }));
}
