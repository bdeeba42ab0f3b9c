/** The only file that calls Windows. Everything else takes a `Win32`, so that tests can pass another. */
import { promisify } from 'node:util';
import koffi, { type LibraryHandle, type TypeObject } from 'koffi';
import { LIBRARIES } from './functions.js';
import { METHODS } from './interfaces.js';
import type { Arguments, Signature } from './signatures.js';

type Libraries = typeof LIBRARIES;
export type FunctionName = { [L in keyof Libraries]: keyof Libraries[L] }[keyof Libraries];
type ArgumentsOf<N> = {
  [L in keyof Libraries]: N extends keyof Libraries[L] ? Arguments<Libraries[L][N]> : never;
}[keyof Libraries];

type Method = keyof typeof METHODS;
type MethodArguments<M extends Method> = Arguments<(typeof METHODS)[M]>;
type WindowProcedure = (hwnd: number, message: number, wParam: number, lParam: number) => number;

/** `GetLastError` holds for the last call made through this object, whatever Node did in between. */
export type Win32 = { [N in FunctionName]: (...args: ArgumentsOf<N>) => number } & {
  /** Makes the call on a pool thread. It must end by itself: what can hang belongs in a helper process. */
  offThread<N extends FunctionName>(name: N, ...args: ArgumentsOf<N>): Promise<number>;
  /** Calls a COM method, and gives its HRESULT. */
  invoke<M extends Method>(object: number, method: M, ...args: MethodArguments<M>): number;
  /** Native memory itself, not a copy. */
  view(address: number, bytes: number): Buffer;
  /** An address at which Windows can call `procedure`, for as long as the process lives. */
  export(procedure: WindowProcedure): number;
};

type NativeFunction = ReturnType<LibraryHandle['func']>;
const POINTER_BYTES = 8;
const WNDPROC = koffi.pointer(koffi.proto('intptr', ['intptr', 'uint', 'intptr', 'intptr']));

function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

/** Bound on first use, so that a library or function which this Windows lacks fails only what needs it. */
function lazyFunctions(): Map<string, () => NativeFunction> {
  const functions = new Map<string, () => NativeFunction>();
  for (const [file, signatures] of Object.entries<Record<string, Signature>>(LIBRARIES)) {
    // By full path: a bare name would also find a library of that name beside node.exe.
    const library = once(() => koffi.load(`${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\${file}.dll`));
    for (const [name, [result, ...parameters]] of Object.entries(signatures)) {
      functions.set(
        name,
        once(() => library().func(name, result, parameters as TypeObject[])),
      );
    }
  }
  return functions;
}

function comCaller(): Win32['invoke'] {
  const prototypes = new Map<Method, TypeObject>();
  return (object, method, ...args) => {
    const [slot, ...parameters] = METHODS[method];
    const prototype = prototypes.get(method) ?? koffi.proto('int', ['intptr', ...(parameters as TypeObject[])]);
    prototypes.set(method, prototype);
    const table = koffi.decode(BigInt(object), 'void *');
    return koffi.call(koffi.decode(table, slot * POINTER_BYTES, 'void *'), prototype, object, ...args);
  };
}

export const win32 = once((): Win32 => {
  const functions = lazyFunctions();
  const bound = (name: string): NativeFunction => (functions.get(name) as () => NativeFunction)();
  const direct = [...functions.keys()].map((name) => [name, (...args: unknown[]) => bound(name)(...args)]);
  const extras: Omit<Win32, FunctionName> = {
    offThread: (name, ...args) =>
      promisify(bound(name).async as (...all: unknown[]) => void)(...(args as [])) as Promise<never>,
    invoke: comCaller(),
    view: (address, bytes) => Buffer.from(koffi.view(BigInt(address), bytes)),
    export: (procedure) => Number(koffi.register(procedure, WNDPROC)),
  };
  return { ...Object.fromEntries(direct), ...extras };
});
