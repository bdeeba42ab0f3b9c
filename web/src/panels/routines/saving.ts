/** The routine that the person is making. It outlasts a change of panel, so they can look at the trace meanwhile. */
import type { TraceEntry } from '../../../../src/protocol/operations/trace.js';
import { Store } from '../../store.js';
import { openPanel } from '../open-panel.js';
import type { BlankNames } from './values.js';

export interface Saving {
  /** The `seq` of each entry whose batch is taken in. A batch's own number is given out again after a restart. */
  seqs: number[];
  blankNames: BlankNames;
  name: string;
  description: string;
}

export const saving = new Store<Saving | undefined>(undefined);

export function beginSaving({ seq }: TraceEntry): void {
  saving.set({ seqs: [seq], blankNames: {}, name: '', description: '' });
  openPanel.set('Routines');
}

export function changeSaving(change: Partial<Saving>): void {
  if (saving.value) saving.set({ ...saving.value, ...change });
}
