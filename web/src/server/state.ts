/** What the page knows of the server. `connection.ts` keeps it current. */
import type { HeldState } from '../../../src/protocol/operations/system.js';
import type { WindowEntry } from '../../../src/protocol/operations/windows.js';
import { Store, useStore } from '../store.js';
import { call, type ReplyOf } from './api.js';

export type { HeldState, WindowEntry };

/** `waiting` is for another live page to close, and `locked` for the person to give the token. `silent` may pass. */
export type ConnectionState = 'connecting' | 'waiting' | 'live' | 'silent' | 'lost' | 'locked';

export const connection = new Store<ConnectionState>('connecting');
export const info = new Store<ReplyOf<'info'> | undefined>(undefined);
export const capabilities = new Store<ReplyOf<'capabilities'> | undefined>(undefined);
export const held = new Store<HeldState | undefined>(undefined);
/** Undefined where they cannot be listed. */
export const windows = new Store<WindowEntry[] | undefined>(undefined);

export const desktops = new Store<ReplyOf<'desktops'>['desktops']>([]);

/** A handle alone may pass to another window. */
export type WindowRef = Pick<WindowEntry, 'hwnd' | 'instance'>;

export const refOf = ({ hwnd, instance }: WindowRef): WindowRef => ({ hwnd, instance });
export const keyOf = (window: WindowRef): string => JSON.stringify(refOf(window));

/** Undefined once it has closed. */
export function findWindow(wanted: WindowRef): WindowEntry | undefined {
  return windows.value?.find((each) => keyOf(each) === keyOf(wanted));
}

export async function refreshWindows(signal?: AbortSignal): Promise<void> {
  const canList = capabilities.value?.capabilities.window_enumeration;
  windows.set(canList ? (await call('windows', {}, { signal })).windows : undefined);
}

export async function refreshDesktops(signal?: AbortSignal): Promise<void> {
  const canList = capabilities.value?.capabilities.virtual_desktops;
  desktops.set(canList ? (await call('desktops', {}, { signal })).desktops : []);
}

/** Why the screen does not show it now, if it does not. */
export function whereHidden({ minimized, desktop }: WindowEntry): string | undefined {
  const current = desktops.value.find((each) => each.current);
  if (current && desktop !== null && desktop !== current.number) return `On desktop ${desktop}`;
  return minimized ? 'Minimised' : undefined;
}

export function isOwnWindow({ title }: WindowEntry): boolean {
  return title.includes(document.title);
}

/**
 * Whether this page is on the very desktop that it shows. There, a key that it passed on would come back to it
 * without end, and a pointer that it moved would be the person's own.
 */
export function sharesDesktop(): boolean {
  if (windows.value) return windows.value.some(isOwnWindow);
  return !info.value?.sandbox && ['127.0.0.1', 'localhost', '[::1]'].includes(location.hostname);
}

export function useSharesDesktop(): boolean {
  useStore(windows);
  useStore(info);
  return sharesDesktop();
}

/** Why the platform cannot do something, or undefined if it can. */
export function useLimit(capability: string): string | undefined {
  const known = useStore(capabilities);
  if (!known) return undefined;
  const { limits } = known;
  if (capability === 'ocr') return limits.ocr;
  if (known.capabilities[capability]) return undefined;
  return limits[capability] ?? limits.platform ?? 'This desktop does not offer it.';
}
