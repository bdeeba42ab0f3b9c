import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import type Koffi from 'koffi';
import type { LibraryHandle } from 'koffi';
import { messageOf, ScreenControlError } from '../../../protocol/errors.js';

/** The address of a native object. All 64 bits count: small CoreFoundation values live in the pointer itself. */
export type Ref = bigint;

/** @public The inferred type of the bindings names it. */
export interface NativeFunction<Args extends unknown[], Result> {
  (...args: Args): Result;
  /** Runs on one of Node's four pool threads, so the caller must limit how many can be stuck at once. */
  async(...args: Args): Promise<Result>;
}

/** Apple's frameworks expect a thread's usual 512 KiB, and koffi's default is a quarter of that. */
const ASYNC_STACK_BYTES = 1024 * 1024;

/** Makes a value at first need, and tries again next time if that fails. */
function lazy<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

/** For a call that there is a way to do without. */
export function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

function loadOrExplain<T>(what: string, load: () => T): T {
  try {
    return load();
  } catch (cause) {
    if (cause instanceof ScreenControlError) throw cause;
    throw new ScreenControlError('BACKEND_UNAVAILABLE', `Could not load ${what}: ${messageOf(cause)}`, {
      remediation:
        'Install screen-control with npm and run it with your own Node.js: the one inside another app may refuse ' +
        'native add-ons. Then run `screen-control doctor`.',
      cause,
    });
  }
}

function loadKoffi(): typeof Koffi {
  const loaded: typeof Koffi = createRequire(import.meta.url)('koffi');
  try {
    loaded.config({ async_stack_size: ASYNC_STACK_BYTES });
  } catch {
    // Settings are fixed once any library is loaded. The default then has to do.
  }
  loaded.struct('CGPoint', { x: 'double', y: 'double' });
  loaded.struct('CGRect', { x: 'double', y: 'double', width: 'double', height: 'double' });
  loaded.struct('CFRange', { location: 'long', length: 'long' });
  loaded.proto('void *CGEventTapCallBack(void *proxy, uint32_t type, void *event, void *userInfo)');
  return loaded;
}

export const koffi = lazy(() => loadOrExplain('the native add-on koffi', loadKoffi));

/** A system library whose symbols are each bound at first use, so that a missing one costs only its own feature. */
export class Library {
  private readonly handle: () => LibraryHandle;
  private readonly symbols = new Map<string, () => unknown>();

  constructor(private readonly path: string) {
    this.handle = lazy(() => loadOrExplain(path, () => koffi().load(path)));
  }

  func<Args extends unknown[], Result = void>(prototype: string): NativeFunction<Args, Result> {
    const name = /(\w+)\(/.exec(prototype)?.[1] ?? prototype;
    const bound = this.declare(name, () => this.handle().func(prototype));
    return Object.assign((...args: Args): Result => bound()(...args), {
      async: async (...args: Args): Promise<Result> => promisify(bound().async)(...args),
    });
  }

  /** The address of an exported variable. */
  address(name: string): () => Ref {
    return this.declare(name, () => this.handle().symbol(name));
  }

  /** The object that an exported variable points to. */
  constant(name: string): () => Ref {
    const address = this.address(name);
    return lazy(() => koffi().decode(address(), 'void *'));
  }

  /** The declared symbols that this system lacks. */
  missing(): string[] {
    return [...this.symbols].filter(([, bind]) => attempt(bind) === undefined).map(([name]) => name);
  }

  private declare<T>(name: string, bind: () => T): () => T {
    const symbol = lazy(() => loadOrExplain(`${name} from ${this.path}`, bind));
    this.symbols.set(name, symbol);
    return symbol;
  }
}
