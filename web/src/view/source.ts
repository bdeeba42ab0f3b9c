/** What the picture shows, and which part of the desktop that is. */
import { centerOf, contains, fromEdges, type Rect } from '../geometry.js';
import { dismissError } from '../notices.js';
import { findWindow, info, type WindowRef, windows } from '../server/state.js';
import { Store, useStore } from '../store.js';

/** Monitor 0 is all of them. */
export type Source = { monitor: number } | WindowRef;

const PRIMARY: Source = { monitor: 1 };
export const source = new Store<Source>(PRIMARY);

source.subscribe(dismissError);

export function watchedWindow(): WindowRef | undefined {
  return 'hwnd' in source.value ? source.value : undefined;
}

/** The fields and the options with which a request names what is watched. */
export function namingOf(shown: Source): [{ monitor: number } | { hwnd: number }, { window?: WindowRef }] {
  return 'hwnd' in shown ? [{ hwnd: shown.hwnd }, { window: shown }] : [shown, {}];
}

/** Undefined when it has gone, or the desktop hides where windows are. */
export function shownArea(): Rect | undefined {
  const shown = source.value;
  if ('hwnd' in shown) {
    const edges = findWindow(shown)?.rect;
    return edges ? fromEdges(edges) : undefined;
  }
  const monitors = info.value?.monitors.filter(({ id }) => shown.monitor === 0 || id === shown.monitor) ?? [];
  if (monitors.length === 0) return undefined;
  return fromEdges([
    Math.min(...monitors.map(({ left }) => left)),
    Math.min(...monitors.map(({ top }) => top)),
    Math.max(...monitors.map(({ left, width }) => left + width)),
    Math.max(...monitors.map(({ top, height }) => top + height)),
  ]);
}

/** The monitor that the watched window is on, or else the primary one. */
export function monitorOfWatched(): Source {
  const area = shownArea();
  const found = info.value?.monitors.find(
    ({ left: x, top: y, width, height }) => area && contains({ x, y, width, height }, centerOf(area)),
  );
  return found ? { monitor: found.id } : PRIMARY;
}

export function useShownArea(): Rect | undefined {
  useStore(source);
  useStore(windows);
  useStore(info);
  return shownArea();
}
