import { LRUCache } from 'lru-cache';
import type { Role, State } from '../../platform/accessibility.js';
import type { WindowId, WindowInfo } from '../../platform/types.js';
import type { SeenElement, SeenWindow } from '../../protocol/operations/agent.js';
import type { Counter } from '../../util/counter.js';
import { boxOf } from '../../util/geometry.js';
import { type Element, guessOf, isFromOcr } from './element.js';
import { isInSameRow, type RowData, rowDataOf } from './row-data.js';

const MOST_REFS = 50_000;

export interface RefTarget {
  id: string;
  hwnd: WindowId | undefined;
  byOcr: boolean;
  /** What its row said when it was last shown. */
  row: RowData | undefined;
}

export function seenWindow({ id, title, rect, minimized }: WindowInfo, focused: WindowId | null): SeenWindow {
  return { hwnd: id, title, box: rect && boxOf(rect), focused: id === focused, minimized };
}

function goesWithoutSaying(role: Role, state: State): boolean {
  return (state === 'collapsed' && role !== 'treeitem') || (state === 'unchecked' && role === 'button');
}

/** Short names for the elements that callers have been shown. A ref is never given to a second element, even after a restart. */
export class Refs {
  private readonly byId = new LRUCache<string, string>({ max: MOST_REFS });
  private readonly byRef = new LRUCache<string, RefTarget>({ max: MOST_REFS });

  constructor(private readonly numbers: Pick<Counter, 'start' | 'next'>) {}

  /** The element as a reply gives it. */
  show(element: Element): SeenElement {
    const { id, hwnd, role, name, value, rect } = element;
    const known = this.byId.get(id);
    const was = known === undefined ? undefined : this.byRef.get(known)?.row;
    const isSame = known !== undefined && (!was || isInSameRow(element, was));
    const ref = isSame ? known : `e${this.numbers.next()}`;
    this.byId.set(id, ref);
    this.byRef.set(ref, { id, hwnd, byOcr: isFromOcr(element), row: rowDataOf(element) ?? (isSame ? was : undefined) });
    const guess = guessOf(element);
    const states = element.states.filter((state) => !goesWithoutSaying(role, state));
    return {
      ref,
      role,
      name,
      ...(guess && { guess }),
      ...(value === undefined ? {} : { value }),
      ...(states.length > 0 ? { states } : {}),
      box: rect && boxOf(rect),
    };
  }

  find(ref: string): RefTarget | undefined {
    return this.byRef.get(ref);
  }

  /** For a ref that `find` does not know. */
  whyUnknown(ref: string): string {
    return Number(ref.slice(1)) <= this.numbers.start ? 'is from before the server restarted' : 'is not known';
  }
}
