import { AuditFiles } from '../access/audit/files.js';
import { AuditLog } from '../access/audit/log.js';
import { recordOutcome } from '../access/audit/record.js';
import type { RequestEnd } from '../access/audit/request-end.js';
import { Credentials } from '../access/credentials.js';
import { KeyStore } from '../access/keys/key-store.js';
import { annotate, runningEntry } from '../access/trace/annotate.js';
import { TraceLog } from '../access/trace/log.js';
import type { Services } from '../api/services.js';
import { messageOf } from '../protocol/errors.js';
import { MOST_AUDIT_ENTRIES } from '../protocol/operations/access.js';
import { Tunnel } from '../tunnel/index.js';
import { ignore } from '../util/async.js';
import type { ServiceOptions } from './service-options.js';

export async function openAccess(
  options: ServiceOptions,
): Promise<Pick<Services, 'credentials' | 'audit' | 'traceLog' | 'tunnel'>> {
  const { dataDir, host, log, teardown, mcpUrl } = options;
  const restrictLater = (path: string): void =>
    void host.restrictToOwner(path).catch((error) => log.warn({}, messageOf(error)));
  const audit = await AuditLog.open(new AuditFiles(dataDir, undefined, restrictLater), log);
  teardown.add(() => audit.close());
  const traceLog = new TraceLog(await audit.read(undefined, MOST_AUDIT_ENTRIES));
  audit.on('entry', (entry) => traceLog.add(entry));
  const keys = new KeyStore(dataDir, (path) => host.restrictToOwner(path));
  keys.on('problem', (problem) => log.warn({}, problem)).list();
  const credentials = new Credentials(keys, options.sessionToken);
  teardown.add(() => credentials.close());
  const tunnel = new Tunnel({ target: mcpUrl, dataDir, host, keys, audit, log });
  return { credentials, audit, traceLog, tunnel };
}

export function connectAccess({ credentials, audit, supervisor, policy, traceLog, tracePictures }: Services): void {
  // The trace may show a window that has now been made private.
  policy.on('privacyChange', () => {
    traceLog.forgetAnnotations();
    tracePictures.forgetAll();
  });
  traceLog.on('unused', (ids) => tracePictures.forget(ids));
  // What cannot be lifted now stays on record, for the watchdog.
  credentials.on('ended', ({ id }) => void supervisor.releaseEverything(id).catch(ignore));
  supervisor.on('intervention', (cause) => audit.add({ caller: 'server', action: cause, outcome: 'ok' }));
}

export function recordRequest({ audit, traceLog, backend }: Services, end: RequestEnd): void {
  traceLog.setRunning(end);
  const entry = recordOutcome(audit, end);
  if (entry) annotate(traceLog, entry, end, backend);
}

export function recordProgress({ traceLog }: Services, request: RequestEnd): void {
  // A job that the queue has given up on may still go on.
  if (!request.result && !request.error) traceLog.setRunning(request, () => runningEntry(request));
}
