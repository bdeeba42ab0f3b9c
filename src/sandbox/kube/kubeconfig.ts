import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { KubeConfig } from '@kubernetes/client-node';
import { invalidArgument, messageOf } from '../../protocol/errors.js';
import type { Library } from './library.js';

function readOne(library: Library, file: string): KubeConfig {
  const config = new library.KubeConfig();
  try {
    config.loadFromFile(file, { onInvalidEntry: 'filter' });
    return config;
  } catch (error) {
    // The parser's further lines quote the file, with its credentials.
    throw invalidArgument('--kube', `cannot read ${file}: ${messageOf(error).split('\n')[0]}`);
  }
}

/**
 * As kubectl does: a missing file is skipped, and the first to set a thing wins. The library's own merge takes the
 * last file's current context, which may be another cluster than the one that kubectl shows.
 */
function readAll(library: Library, files: string[]): KubeConfig {
  const parts = files.filter(existsSync).map((file) => readOne(library, file));
  const config = new library.KubeConfig();
  if (parts.length > 0) {
    config.loadFromOptions({
      clusters: parts.flatMap((part) => part.clusters),
      users: parts.flatMap((part) => part.users),
      contexts: parts.flatMap((part) => part.contexts),
      currentContext: parts.find((part) => part.currentContext)?.currentContext ?? '',
    });
  } else if (process.env.KUBERNETES_SERVICE_HOST) {
    config.loadFromCluster();
  } else {
    const remediation = 'Set KUBECONFIG to the file that kubectl uses for your cluster.';
    throw invalidArgument('--kube', `there is no kubeconfig at ${files.join(' or ')}`, remediation);
  }
  return config;
}

/** With `context`, or else the files' own, as its current context. In a pod with no file, it is the service account's. */
export function readKubeconfig(library: Library, context: string | undefined): KubeConfig {
  const given = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  const files = given.map((file) => resolve(file));
  // A keeper inherits the variable, and starts in another folder.
  if (files.length > 0) process.env.KUBECONFIG = files.join(delimiter);
  const config = readAll(library, files.length > 0 ? files : [join(homedir(), '.kube', 'config')]);
  const name = context ?? config.currentContext;
  config.setCurrentContext(name);
  if (config.getCurrentCluster()) return config;
  const usable = config.contexts.filter(({ cluster }) => config.getCluster(cluster)).map((each) => each.name);
  throw invalidArgument(
    '--kube',
    name ? `the kubeconfig has no cluster for the context ${name}` : 'the kubeconfig has no current context',
    `Name one with --kube=CONTEXT. It has: ${usable.join(', ') || 'none'}.`,
  );
}
