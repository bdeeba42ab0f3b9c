import { Tickets } from '../access/tickets.js';
import { createBookmarks } from '../agent/read/bookmarks.js';
import { BatchHistory } from '../agent/routines/history.js';
import { RoutineStore } from '../agent/routines/store.js';
import { Refs } from '../agent/see/refs.js';
import { TracePictures } from '../agent/trace/pictures.js';
import { Leases } from '../api/leases.js';
import { Metrics } from '../api/metrics/index.js';
import type { Services } from '../api/services.js';
import { SessionLog } from '../desktop/session-log.js';
import { Guardian, undoOldJournals } from '../input/guardian.js';
import { Jobs } from '../input/jobs.js';
import { Journal } from '../input/journal.js';
import { PauseFile } from '../input/pause.js';
import { Supervisor } from '../input/supervisor.js';
import { MCP_CLIENTS, mcpConfig } from '../mcp/client-config.js';
import { createOcr } from '../ocr/index.js';
import { loadBackend } from '../platform/select.js';
import type { Backend } from '../platform/types.js';
import { KeyPolicy } from '../policy/key-policy.js';
import { stopKeysHeldIntoPrivateWindows } from '../policy/privacy/held-keys.js';
import { hidePrivateWindows } from '../policy/privacy/index.js';
import { Secrets } from '../policy/secrets/index.js';
import { SecretStore } from '../policy/secrets/store.js';
import { collectGarbage } from '../util/collect-garbage.js';
import { Counter } from '../util/counter.js';
import { Camera } from '../vision/camera.js';
import { Frames } from '../vision/frames.js';
import { MotionDetector } from '../vision/motion.js';
import { Streams } from '../vision/streams.js';
import { openAccess } from './access.js';
import type { ServiceOptions } from './service-options.js';

/** The backend, with the journal and the guardian that undo its work if this process dies. */
async function guardedBackend(
  options: ServiceOptions,
): Promise<{ backend: Backend; journal: Journal; guardian: Guardian | undefined }> {
  const { dataDir, desktop, host, log, teardown } = options;
  const { server, env } = desktop;
  // A sandbox's number may be that of an earlier one, whose keys went with it.
  const display = desktop.sandbox ? `sandbox ${env.XAUTHORITY}` : `${server} ${desktop.display}`;
  const journal = new Journal(dataDir, display);
  // A sandbox's desktop ends with this process, so nothing is left there to undo.
  const guardian = desktop.sandbox ? undefined : new Guardian({ journalPath: journal.path, server, env, log });
  teardown.add(() => guardian?.dismiss());
  teardown.add(() => journal.close());
  await host.restrictToOwner(journal.path);
  const backend = await loadBackend(server, { env, dataDir, leftovers: journal, log });
  teardown.add(() => backend.close());
  await undoOldJournals({ dataDir, ownPath: journal.path, display }, backend, log);
  return { backend, journal, guardian };
}

export async function createServices(options: ServiceOptions): Promise<Services> {
  const { dataDir, desktop, host, policy, watchdogSeconds, log, teardown, requestShutdown } = options;
  const keyPolicy = new KeyPolicy(host.os, policy, desktop.server);
  const access = await openAccess(options);
  const { backend: whole, journal, guardian } = await guardedBackend(options);
  const store = new SecretStore(dataDir, { restrict: (path) => host.restrictToOwner(path) });
  const secrets = new Secrets(store, hidePrivateWindows(whole, policy, host), host, log);
  teardown.add(() => secrets.typed.close());
  const backend = secrets.blankBackend(secrets.unblanked);
  // The supervisor presses keys for everyone, but while it is paused only the person's input gets that far.
  const supervised = hidePrivateWindows(whole, policy, host, (): boolean => supervisor.isPaused);
  const personsBackend = secrets.blankBackend(supervised);
  const reader = createOcr({ log });
  const ocr = secrets.blankOcr(reader);
  teardown.add(() => ocr.close());
  const supervisor = new Supervisor({
    backend: supervised,
    pauseFile: new PauseFile(dataDir),
    watchdogSeconds,
    yields: () => policy.current.yields,
    recordHeld: (held) => journal.setHeld(held),
    log,
  });
  teardown.add(() => supervisor.close());
  stopKeysHeldIntoPrivateWindows(supervisor, supervised);
  const { showing } = secrets;
  const camera = new Camera(backend, () => showing.covers());
  const personsCamera = new Camera(personsBackend, async () => (supervisor.isPaused ? [] : showing.covers()));
  const streams = new Streams(camera);
  const tracePictures = new TracePictures(backend, camera, options.takesPictures, () => showing.isOnScreen());
  showing.on('found', () => tracePictures.forgetAll());
  teardown.add(() => tracePictures.close());
  return {
    backend,
    host,
    env: desktop.env,
    sandbox: desktop.sandbox,
    sandboxName: options.sandboxName,
    dataDir,
    log,
    ...access,
    tracePictures,
    tickets: new Tickets(),
    policy,
    supervisor,
    jobs: new Jobs(backend, supervisor, keyPolicy),
    leases: new Leases(supervisor),
    metrics: new Metrics(),
    sessionLog: new SessionLog(),
    camera,
    bookmarks: createBookmarks(),
    refs: new Refs(new Counter(dataDir, 'refs')),
    routines: new RoutineStore(dataDir, (path) => host.restrictToOwner(path)),
    history: new BatchHistory(),
    secrets,
    frames: new Frames(personsBackend),
    streams,
    motion: new MotionDetector(camera),
    ocr,
    forPerson: {
      backend: personsBackend,
      jobs: new Jobs(personsBackend, supervisor, keyPolicy),
      camera: personsCamera,
      streams: streams.through(personsCamera),
      motion: new MotionDetector(personsCamera),
    },
    guardianPid: () => guardian?.pid,
    async freeMemory() {
      for (const each of [camera, personsCamera]) each.freeMemory();
      await Promise.all([reader.freeMemory(), whole.screen.freeMemory?.()]);
      await collectGarbage();
      await host.trimHeap?.();
    },
    mcpConfigs: () => MCP_CLIENTS.map((client) => mcpConfig(client, dataDir, options.mcpFlags)),
    requestShutdown,
  };
}
