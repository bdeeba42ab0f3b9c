import { afterAll, afterEach, beforeAll } from 'vitest';
import type { Api } from '../support/api.js';
import { type Display, Machine, type WindowsServer } from './machine.js';

export interface SharedMachine {
  machine: Machine;
  server: WindowsServer;
  api: Api;
}

/** One machine and one server for a file's tests. The windows that a test opens are gone before the next. */
export function shareMachine(display?: Display): SharedMachine {
  const shared = {} as SharedMachine;
  beforeAll(async () => {
    shared.machine = await Machine.start(display);
    shared.server = await shared.machine.startServer();
    shared.api = shared.server.api;
  });
  afterEach(async () => {
    await shared.api.post('/api/release_all');
    await shared.api.post('/api/resume');
    await shared.machine.endPrograms();
  });
  afterAll(() => shared.machine?.close());
  return shared;
}
