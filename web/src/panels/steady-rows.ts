import { useRef } from 'preact/hooks';
import { keyOf, type WindowEntry } from '../server/state.js';

/** A finger leaves the list between its two taps. */
const CLOSED_MS = 3000;

interface Row {
  entry: WindowEntry;
  closedAt?: number;
}

/** Rows that do not move under the pointer: new windows go last, and a closed one keeps its place until the pointer leaves. */
export function useSteadyRows(open: readonly WindowEntry[]) {
  const list = useRef<HTMLUListElement>(null);
  const rows = useRef(new Map<string, Row>()).current;
  const now = performance.now();
  for (const row of rows.values()) row.closedAt ??= now;
  for (const entry of open.toSorted((a, b) => a.hwnd - b.hwnd)) rows.set(keyOf(entry), { entry });
  for (const [key, { closedAt = now }] of rows) {
    if (now - closedAt > CLOSED_MS && !list.current?.matches(':hover')) rows.delete(key);
  }
  return { list, rows: [...rows.values()].map(({ entry, closedAt }) => ({ entry, isClosed: closedAt !== undefined })) };
}
