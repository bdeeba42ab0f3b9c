/** The calls to one namespace of a cluster. The chart's Role allows these and no others. */
import { Agent, type RequestOptions } from 'node:https';
import type {
  BatchV1Api,
  CoreV1Api,
  CoreV1Event,
  KubeConfig,
  V1Job,
  V1Pod,
  V1PodTemplate,
  V1Secret,
} from '@kubernetes/client-node';
import { sleep, withDeadline } from '../../util/async.js';
import type { KubePlace } from '../folder.js';
import { isRefusal, refusal, unreachable } from './errors.js';
import { readKubeconfig } from './kubeconfig.js';
import { type Library, loadLibrary } from './library.js';

/** The library would wait for ever. */
export const CALL_MS = 30_000;
/** A watch whose connection died unseen, as while the machine slept, is given up after this. */
const WATCH_MS = 60_000;
const CHANGED = Symbol('changed');
/** With the library's agent, each move of the mouse would wait for a TLS handshake. */
const POOL = new Agent({ keepAlive: true, timeout: 5000 });

export class Cluster {
  readonly context: string;
  readonly namespace: string;
  private readonly core: CoreV1Api;
  private readonly batch: BatchV1Api;

  /** Each defaults as it does for kubectl. */
  static async open({ context, namespace }: { context?: string | undefined; namespace?: string }): Promise<Cluster> {
    const library = await loadLibrary();
    return new Cluster(library, readKubeconfig(library, context), namespace);
  }

  private constructor(
    private readonly library: Library,
    private readonly config: KubeConfig,
    namespace: string | undefined,
  ) {
    this.context = config.currentContext;
    this.namespace = namespace ?? (config.getContextObject(this.context)?.namespace || 'default');
    const settings = library.createConfiguration({
      baseServer: new library.ServerConfiguration(this.server, {}),
      authMethods: { default: config },
      promiseMiddleware: [
        {
          async pre(request) {
            request.setSignal(AbortSignal.timeout(CALL_MS + 1000));
            return request;
          },
          post: async (response) => response,
        },
      ],
    });
    this.core = new library.CoreV1Api(settings);
    this.batch = new library.BatchV1Api(settings);
  }

  /** The API server's address, which may have a path. */
  get server(): string {
    return this.config.getCurrentCluster()?.server ?? '';
  }

  get place(): KubePlace {
    return { context: this.context, server: this.server, namespace: this.namespace };
  }

  inNamespace(namespace: string): Cluster {
    return new Cluster(this.library, this.config, namespace);
  }

  /** For a request of our own. Ask each time, because this is what renews a credential that has expired. */
  async credentials(): Promise<RequestOptions> {
    const options: RequestOptions = {};
    await this.call(this.config.applyToHTTPSOptions(options));
    const isDirect = this.server.startsWith('https:') && !this.config.getCurrentCluster()?.proxyUrl;
    return isDirect ? { ...options, agent: POOL } : options;
  }

  podTemplate(name: string): Promise<V1PodTemplate | undefined> {
    return this.find(this.core.readNamespacedPodTemplate({ name, namespace: this.namespace }));
  }

  job(name: string): Promise<V1Job | undefined> {
    return this.find(this.batch.readNamespacedJob({ name, namespace: this.namespace }));
  }

  pod(name: string): Promise<V1Pod | undefined> {
    return this.find(this.core.readNamespacedPod({ name, namespace: this.namespace }));
  }

  secret(name: string): Promise<V1Secret | undefined> {
    return this.find(this.core.readNamespacedSecret({ name, namespace: this.namespace }));
  }

  async jobs(labelSelector: string): Promise<V1Job[]> {
    return (await this.call(this.batch.listNamespacedJob({ labelSelector, namespace: this.namespace }))).items;
  }

  async pods(labelSelector: string): Promise<V1Pod[]> {
    return (await this.call(this.core.listNamespacedPod({ labelSelector, namespace: this.namespace }))).items;
  }

  async warnings(pod: V1Pod): Promise<CoreV1Event[]> {
    const fieldSelector = `type=Warning,involvedObject.uid=${pod.metadata?.uid}`;
    return (await this.call(this.core.listNamespacedEvent({ fieldSelector, namespace: this.namespace }))).items;
  }

  createJob(body: V1Job): Promise<V1Job> {
    return this.call(this.batch.createNamespacedJob({ body, namespace: this.namespace }));
  }

  createPod(body: V1Pod): Promise<V1Pod> {
    return this.call(this.core.createNamespacedPod({ body, namespace: this.namespace }));
  }

  createSecret(body: V1Secret): Promise<V1Secret> {
    return this.call(this.core.createNamespacedSecret({ body, namespace: this.namespace }));
  }

  /** This very one, and not a later one of its name. The cluster then deletes what it owns. */
  async deleteJob({ metadata: { name = '', uid = '' } = {} }: V1Job): Promise<void> {
    const body = { propagationPolicy: 'Background', preconditions: { uid } };
    await this.find(this.batch.deleteNamespacedJob({ name, body, namespace: this.namespace })).catch((error) => {
      if (!isRefusal(error, 409)) throw error;
    });
  }

  /** The pod as it is now, and a way to wait until it may have changed. */
  async watchPod(name: string): Promise<{ pod: V1Pod | undefined; changed(): Promise<void> }> {
    const fieldSelector = `metadata.name=${name}`;
    // A list, as a watch can start from its version. The pod's own may be too old for that.
    const { items, metadata } = await this.call(
      this.core.listNamespacedPod({ fieldSelector, namespace: this.namespace }),
    );
    return {
      pod: items[0],
      changed: () => this.nextPodEvent({ fieldSelector, resourceVersion: metadata?.resourceVersion }),
    };
  }

  private async nextPodEvent(query: Record<string, string | undefined>): Promise<void> {
    const over = new AbortController();
    const path = `/api/v1/namespaces/${this.namespace}/pods`;
    const onEnd = (error: unknown): void => over.abort(error ?? CHANGED);
    const watch = await this.call(
      new this.library.Watch(this.config).watch(path, query, () => over.abort(CHANGED), onEnd),
    );
    try {
      await sleep(WATCH_MS, over.signal);
    } catch (reason) {
      if (reason !== CHANGED) throw unreachable(this.context, reason);
    } finally {
      watch.abort();
    }
  }

  private async call<T>(request: Promise<T>): Promise<T> {
    try {
      return await withDeadline(request, CALL_MS, () => new Error(`no answer in ${CALL_MS / 1000} s.`));
    } catch (error) {
      if (error instanceof this.library.ApiException) throw refusal(this.context, error.code, error.body);
      throw unreachable(this.context, error);
    }
  }

  /** Undefined if there is no such object. */
  private find<T>(request: Promise<T>): Promise<T | undefined> {
    return this.call(request).catch((error) => (isRefusal(error, 404) ? undefined : Promise.reject(error)));
  }
}
