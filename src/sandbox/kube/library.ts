import type * as Kubernetes from '@kubernetes/client-node';
import { ScreenControlError } from '../../protocol/errors.js';
import { errnoOf } from '../../util/files.js';

export type Library = typeof Kubernetes;

/** Kubernetes' client is an optional package. */
export async function loadLibrary(): Promise<Library> {
  try {
    return await import('@kubernetes/client-node');
  } catch (error) {
    if (errnoOf(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new ScreenControlError('BACKEND_UNAVAILABLE', '--kube needs the package @kubernetes/client-node.', {
      remediation: 'Install Screen Control again without --omit=optional.',
      cause: error,
    });
  }
}
