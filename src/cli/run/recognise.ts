/** Decides, for each row of a file, what earlier runs did with it. Where that is not certain, the row is in doubt. */
import { type Entry, type Fate, isEntered, isUnfinished, type List } from './journal.js';
import { type Pair, pairRows } from './pair-rows.js';

const KEPT_MS = 90 * 24 * 3600 * 1000;

export interface Recognised {
  /** The file's own list, and then what is left of the earlier ones. */
  lists: [List, ...List[]];
  /** The list that it continues, as that was. */
  continued: List | undefined;
}

function mayHaveChanged(old: List, list: List): boolean {
  return !old.isRest && (old.file === list.file || isUnfinished(old));
}

/** Next month's file may have the name of this month's, some of its rows, and others that are much like them. */
function isSameList(old: List, list: List): boolean {
  const isSameFile = old.file === list.file && !old.isRest;
  if (isSameFile && isUnfinished(old)) return true;
  const pairs = pairRows(old, list.columns, list.entries, mayHaveChanged(old, list));
  const done = old.entries.filter(({ fate }) => fate.state === 'done').length;
  const found = pairs.filter((pair) => pair.old.fate.state === 'done');
  const unchanged = found.filter(({ isChanged }) => !isChanged).length;
  if (isSameFile && unchanged * 2 >= done) return true;
  if (found.length < done) return false;
  if (found.length > 0 && found.every(({ hasSameWords }) => hasSameWords)) return true;
  return isUnfinished(old) && pairs.some(({ isChanged }) => !isChanged);
}

const hasPast = ({ old: { fate } }: Pair): boolean => fate.state !== 'pending' || !!fate.isWanted;

function fateInSameList({ old, isChanged }: Pair): Fate {
  if (!isChanged) return old.fate;
  const then = old.fate.state === 'done' ? 'was entered' : 'was begun';
  const more = old.fate.state === 'doubt' ? ` (${old.fate.why})` : '';
  return { state: 'doubt', why: `it may be a correction of row ${old.number}, which ${then}${more}` };
}

function fateInOtherList({ old }: Pair, { file, at }: List): Fate {
  const then = old.fate.state === 'done' ? 'entered' : 'begun';
  return { state: 'doubt', why: `a row like it was ${then} from ${file}, last run on ${at.slice(0, 10)}` };
}

/** `own` are the routine's lists, the newest first. `foreign` are those of routines that may be it by another name. */
export function recognise(list: List, own: List[], foreign: List[]): Recognised {
  const free = new Set(list.entries);
  const settle = (now: Entry, fate: Fate): void => {
    now.fate = fate;
    free.delete(now);
  };
  const recent = own.filter((old) => isUnfinished(old) || Date.parse(list.at) - Date.parse(old.at) < KEPT_MS);
  const same = recent.filter((old) => isSameList(old, list));
  const others = recent.filter((old) => !same.includes(old));

  const rests = same.map((old): List => {
    const pairs = pairRows(old, list.columns, [...free], mayHaveChanged(old, list)).filter(hasPast);
    for (const pair of pairs) settle(pair.now, fateInSameList(pair));
    const found = new Set(pairs.map((pair) => pair.old));
    const entries = old.entries.filter((entry) => isEntered(entry) && !found.has(entry));
    return { ...old, outs: [], isRest: true, entries };
  });
  for (const old of [...others, ...foreign]) {
    for (const pair of pairRows(old, list.columns, [...free], false)) {
      if (isEntered(pair.old)) settle(pair.now, fateInOtherList(pair, old));
    }
  }
  const continued = same.find(({ isRest }) => !isRest);
  const isAfresh = continued?.isAfresh && isUnfinished(continued);
  const current = { ...list, outs: [...new Set(same.flatMap(({ outs }) => outs))], isAfresh };
  return { lists: [current, ...rests.filter(({ entries }) => entries.length > 0), ...others], continued };
}
