/** The dispatcher and all below it, on a desktop in memory. */

import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Caller } from '../../../src/access/caller.js';
import { BatchHistory } from '../../../src/agent/routines/history.js';
import { TracePictures } from '../../../src/agent/trace/pictures.js';
import { Dispatcher } from '../../../src/api/dispatcher.js';
import { type Call, PictureInJson } from '../../../src/api/handler.js';
import { Leases } from '../../../src/api/leases.js';
import type { Services } from '../../../src/api/services.js';
import { SessionLog } from '../../../src/desktop/session-log.js';
import { Jobs } from '../../../src/input/jobs.js';
import { Supervisor } from '../../../src/input/supervisor.js';
import { KeyPolicy } from '../../../src/policy/key-policy.js';
import { LivePolicy } from '../../../src/policy/live-policy.js';
import { DEFAULT_POLICY, type Policy } from '../../../src/policy/policy.js';
import { Secrets } from '../../../src/policy/secrets/index.js';
import { SecretStore } from '../../../src/policy/secrets/store.js';
import type { ScreenControlError } from '../../../src/protocol/errors.js';
import type { Route } from '../../../src/protocol/operation.js';
import { silentLogger } from '../../../src/util/log.js';
import { Camera } from '../../../src/vision/camera.js';
import { Frames } from '../../../src/vision/frames.js';
import { MotionDetector } from '../../../src/vision/motion.js';
import { Streams } from '../../../src/vision/streams.js';
import { MemoryDesktop } from './memory-backend.js';

export const SESSION: Caller = { id: 'session', name: 'session', level: 'session', scopes: ['rest', 'mcp'] };

// biome-ignore lint/suspicious/noExplicitAny: tests read replies of every shape
type Reply = any;

/** The body of the error that `work` must end with. */
export const failure = (work: Promise<unknown>) =>
  work.then(
    () => expect.unreachable(),
    (error: ScreenControlError) => error.toBody(),
  );

export function memoryServer({ watchdogSeconds = 30, ...rules }: { watchdogSeconds?: number } & Partial<Policy> = {}) {
  const desktop = new MemoryDesktop();
  const { backend } = desktop;
  const stored = { paused: false };
  const pauseFile = { exists: () => stored.paused, set: (paused: boolean) => void Object.assign(stored, { paused }) };
  const policy = new LivePolicy(() => ({ ...DEFAULT_POLICY, ...rules }));
  const yields = () => policy.current.yields;
  const supervisor = new Supervisor({
    backend,
    pauseFile,
    watchdogSeconds,
    yields,
    recordHeld: () => {},
    log: silentLogger,
  });
  const camera = new Camera(backend);
  const noSecrets = new SecretStore(join(tmpdir(), randomUUID()));
  const services = {
    secrets: new Secrets(noSecrets, backend, { process: async () => undefined }, silentLogger),
    policy,
    backend,
    supervisor,
    camera,
    log: silentLogger,
    jobs: new Jobs(backend, supervisor, new KeyPolicy('linux', policy)),
    leases: new Leases(supervisor),
    sessionLog: new SessionLog(),
    history: new BatchHistory(),
    frames: new Frames(backend),
    streams: new Streams(camera),
    tracePictures: new TracePictures(backend, camera, false),
    motion: new MotionDetector(camera),
  } as Services;
  const dispatcher = new Dispatcher(services);
  onTestFinished(() => supervisor.close().catch(() => {}));

  const send = (route: Route, fields: object = {}, call: Partial<Call> = {}): Promise<Reply> =>
    dispatcher
      .dispatch(route, { ...fields }, { caller: SESSION, signal: new AbortController().signal, ...call })
      .then((result) =>
        result instanceof PictureInJson ? { ...result.fields, b64: result.base64Pieces().join('') } : result,
      );
  const key = (fields: object, call?: Partial<Call>) => send('POST /api/key', fields, call);
  const mouse = (fields: object, call?: Partial<Call>) => send('POST /api/mouse', fields, call);
  return { desktop, stored, services, dispatcher, send, key, mouse };
}
