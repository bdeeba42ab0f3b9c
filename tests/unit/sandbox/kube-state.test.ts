import type { V1ContainerState, V1Job, V1Pod } from '@kubernetes/client-node';
import { expect, test } from 'vitest';
import { stateOf } from '../../../src/sandbox/kube/state.js';

const OLD: V1Job = { metadata: { creationTimestamp: new Date(0) } };

function podWith(state: V1ContainerState, ready = false): V1Pod {
  return {
    status: { containerStatuses: [{ name: 'desktop', image: '', imageID: '', restartCount: 0, ready, state }] },
  };
}

test.each<[string, V1Pod | undefined, string, string?]>([
  ['has not passed its probe', podWith({ running: {} }), 'starting'],
  ['waits for its image', podWith({ waiting: { reason: 'ImagePullBackOff' } }), 'starting', 'ImagePullBackOff.'],
  ['is ready', podWith({ running: {} }, true), 'running'],
  [
    'was shut down',
    podWith({ terminated: { exitCode: 0 } }),
    'stopped',
    'Its server was shut down, or failed its health check.',
  ],
  [
    'used too much memory',
    podWith({ terminated: { exitCode: 137, reason: 'OOMKilled' } }),
    'crashed',
    'It ran out of memory (OOMKilled).',
  ],
  [
    'failed with last words, which stay quoted',
    podWith({ terminated: { exitCode: 1, message: 'no\n\u001b[2Jdisplay\n' } }),
    'crashed',
    'Its server ended with status 1. It last printed: "no\\n\\u001b[2Jdisplay"',
  ],
  [
    'filled its disk',
    { status: { phase: 'Failed', reason: 'Evicted', message: 'Too large. ' } },
    'crashed',
    'Evicted: Too large.',
  ],
  [
    'is being deleted',
    { ...podWith({ running: {} }, true), metadata: { deletionTimestamp: new Date() } },
    'crashed',
    'Its pod was deleted or evicted.',
  ],
  ['is gone', undefined, 'crashed', 'Its pod was deleted or evicted.'],
])('a pod that %s', (_what, pod, state, reason) => {
  expect(stateOf(OLD, pod)).toEqual({ state, reason });
});

test('a new Job that has no pod yet is starting', () => {
  expect(stateOf({ metadata: { creationTimestamp: new Date() } }, undefined)).toEqual({ state: 'starting' });
});
