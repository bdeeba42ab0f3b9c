/** For a suite whose files share a process: no file leaves a mock, a variable or a stopped clock to the next. */
import { afterAll, vi } from 'vitest';

afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});
