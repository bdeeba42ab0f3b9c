/** Finds the element that a ref or a label names, in the batch's window as it is now. */

import { ScreenControlError } from '../../protocol/errors.js';
import { ignore, poll, sleep } from '../../util/async.js';
import { quoted } from '../../util/quoted.js';
import { type Element, isFoldedAway, isFromOcr } from '../see/element.js';
import { type Match, type MatchOptions, matchLabel, placesOfText } from '../see/labels.js';
import { anchorsOf, nearText, underHeader } from '../see/near.js';
import type { Refs } from '../see/refs.js';
import { isInSameRow } from '../see/row-data.js';
import { readElement } from '../see/view.js';
import type { Depth, View } from '../see/view-types.js';
import type { Batch } from './batch.js';
import { refusePasteCommand } from './paste-command.js';
import { ambiguous, noneOfRole, notFound, notNear, onlyInPart, otherRow, staleRef, tooFew } from './target-errors.js';

export interface Query extends MatchOptions {
  ref?: string | undefined;
  label?: string | undefined;
  role?: string | undefined;
  near?: string | undefined;
  nth?: number | undefined;
  /** The id of the match that was scrolled to. Scrolling may bring others, which would shift `nth`. */
  revealed?: string | undefined;
  /** Scrolls to where a label may be that the tree lacks. False if there is no such place. */
  seek?: ((attempt: number) => Promise<boolean>) | undefined;
  /** The way out of an ambiguity, for a label that is not a step's own target. */
  ifAmbiguous?: string;
  /** The tree is known to tell of such elements, so OCR of the whole window would add nothing. */
  isInTree?: boolean;
  /** The only elements that count. By default all but the options of closed lists. */
  among?: (element: Element) => boolean;
}

/** A ref brings the batch to the window that holds its element, or to the bare screen. */
export async function enterWindowOf(batch: Batch, ref: string): Promise<void> {
  const refTarget = batch.context.refs.find(ref);
  if (!refTarget || refTarget.hwnd === batch.window?.id) return;
  const { hwnd } = refTarget;
  if (hwnd === undefined) return batch.follow(undefined);
  const window = await batch.context.backend.windows?.get(hwnd);
  if (!window) throw staleRef(ref, 'was in a window that has closed');
  batch.enter(window);
}

async function findRef(batch: Batch, ref: string, attempt: number): Promise<Match | ScreenControlError> {
  const refTarget = batch.context.refs.find(ref);
  const findIn = ({ elements }: View): Element | undefined => elements.find(({ id }) => id === refTarget?.id);
  let element = findIn(await batch.view(refTarget?.byOcr ? 'normal' : 'tree'));
  if (refTarget?.byOcr) element ??= findIn(await batch.view('thorough'));
  const row = refTarget?.row;
  if (element && (!row || isInSameRow(element, row))) return { element, rect: element.rect, whole: true };
  const error = element && row ? otherRow(ref, element, row.title) : staleRef(ref, 'is no longer there');
  // What has gone does not come back, so it is given only a second reading.
  if (attempt > 0) throw error;
  return error;
}

export function matchesIn({ elements }: View, { label, role, near, among, ...use }: Query): Match[] {
  const counts = among ?? ((element: Element): boolean => !isFoldedAway(element));
  // OCR knows no roles.
  const hasRole = (element: Element): boolean =>
    !role || element.role === role.toLowerCase() || (!!element.words && label !== undefined);
  // The text near a caption is its value, and not the caption itself.
  const isCaption = (element: Element): boolean =>
    label === undefined && element.role === 'text' && placesOfText([element], near ?? '').some(({ whole }) => whole);
  const candidates = elements.filter((element) => counts(element) && hasRole(element) && !isCaption(element));
  const fitting = (pool: Element[]): Match[] =>
    label === undefined
      ? pool.map((element) => ({ element, rect: element.rect, whole: true }))
      : matchLabel(pool, label, use);
  const best = fitting(candidates);
  if (near === undefined) return best;
  const found = nearText(best, near, elements);
  if (found.length > 0) return found;
  // The row's own may fit the label less well than another row's, or have it only as the header of its column.
  const taken = new Set(best.map(({ element }) => element));
  const next = fitting(candidates.filter((element) => !taken.has(element))).filter(({ whole }) => whole);
  const lesser = nearText(next, near, elements);
  if (lesser.length > 0 || label === undefined) return lesser;
  const headers = elements.filter((element) => element.role === 'columnheader');
  return matchLabel(headers, label, { isPressed: true })
    .flatMap((header) => underHeader(header, near, elements))
    .filter(({ element }) => counts(element) && hasRole(element));
}

/** OCR costs far more than a tree, so it is used only when the tree has no element with the whole label. */
export async function search(batch: Batch, query: Query, depth: Depth = 'normal'): Promise<Match[]> {
  const inTree = matchesIn(await batch.view('tree'), query);
  if (inTree.some(({ whole }) => whole)) return inTree;
  const matches = matchesIn(await batch.view('normal'), query);
  return matches.length > 0 || depth === 'normal' ? matches : matchesIn(await batch.view(depth), query);
}

function whyNotFound(refs: Refs, query: Query, view: View, count: number): ScreenControlError {
  const { label, role, near, nth } = query;
  if (count > 0) return tooFew(subjectOf(query), nth as number, count);
  const elsewhere = near === undefined ? [] : matchesIn(view, { ...query, near: undefined });
  if (near !== undefined && anchorsOf(view.elements, near).length === 0) return notFound(refs, near, view, ' for near');
  if (label === undefined && near === undefined) return noneOfRole(subjectOf(query));
  if (elsewhere.length > 0 || label === undefined) return notNear(refs, subjectOf(query), elsewhere, view);
  const parts = query.isPressed ? matchesIn(view, { ...query, isPressed: false }) : [];
  return parts.length > 0 ? onlyInPart(refs, label, parts) : notFound(refs, label, view, role ? ` as a ${role}` : '');
}

function subjectOf({ label, role, near }: Query): string {
  return `${label === undefined ? `A ${role}` : quoted(label)}${near === undefined ? '' : ` near ${quoted(near)}`}`;
}

async function findLabel(batch: Batch, query: Query, attempt: number): Promise<Match | ScreenControlError> {
  const { refs } = batch.context;
  const depth = attempt > 0 && !query.isInTree ? 'thorough' : 'normal';
  let matches = await search(batch, query, depth);
  if (matches.length === 0 && (await query.seek?.(attempt))) matches = await search(batch, query, depth);
  if (query.nth === undefined && matches.length > 1) {
    const view = await batch.view(matches.some(({ element }) => isFromOcr(element)) ? depth : 'tree');
    throw ambiguous(refs, subjectOf(query), matches, view, query.ifAmbiguous);
  }
  const match = matches.find(({ element }) => element.id === query.revealed) ?? matches[(query.nth ?? 1) - 1];
  return match ?? whyNotFound(refs, query, await batch.view(depth), matches.length);
}

/** What `Batch.found` keeps a target's element under. */
export function nameOf({ ref, label, near }: Query): string {
  return JSON.stringify([ref, label, near]);
}

/** An error that is returned may pass with time. One that is thrown will not. */
export async function findOnce(batch: Batch, query: Query, attempt: number): Promise<Match | ScreenControlError> {
  const found = await (query.ref ? findRef(batch, query.ref, attempt) : findLabel(batch, query, attempt));
  if (!('element' in found)) return found;
  batch.noteFound(nameOf(query), found.element);
  if (query.isPressed) await refusePasteCommand(batch.context, found.element);
  return found;
}

/** Waits until `attempt` gives something other than an error, and fails with its last error. */
export async function retryUntilUsable<T>(
  batch: Batch,
  timeoutMs: number,
  attempt: (count: number) => Promise<T | ScreenControlError>,
): Promise<T> {
  let obstacle: ScreenControlError | undefined;
  const found = await batch.until(timeoutMs, async (count) => {
    const result = await attempt(count);
    if (!(result instanceof ScreenControlError)) return result;
    obstacle = result;
    return undefined;
  });
  if (found === undefined) throw obstacle;
  return found;
}

/** The element as it is now. Undefined if it, or its window, has gone. */
async function reread(batch: Batch, element: Element): Promise<Element | undefined> {
  const { context, window } = batch;
  if (!window) return undefined;
  const reading = readElement(context, window, element);
  // A failure to read a window that has closed is none.
  reading.catch(ignore);
  return (await batch.isOpen()) ? reading : undefined;
}

const READ_BACK_MS = 5000;
/** Most programs tell of a change within a frame or two, and one element costs less to read than the screen to watch. */
const SOON = { timeoutMs: 50, intervalMs: 4 };
const REST_MS = 100;

/** Reads an element until it is as wanted, has gone, or has had its time. `now` is the last reading. */
export async function readBack(
  batch: Batch,
  element: Element,
  isWanted: (now: Element) => boolean,
  timeoutMs = READ_BACK_MS,
): Promise<{ isRight: boolean; now: Element | undefined }> {
  let now: Element | undefined;
  const isRight = async (): Promise<boolean> => {
    now = await reread(batch, element);
    return now !== undefined && isWanted(now);
  };
  const soon = { ...SOON, timeoutMs: Math.min(timeoutMs, SOON.timeoutMs), signal: batch.context.signal };
  const isOver = async (attempt: number) => (await isRight()) || (!now && attempt > 0) || undefined;
  if (!(await poll(isRight, soon))) await batch.until(timeoutMs, isOver);
  return { isRight: now !== undefined && isWanted(now), now };
}

/** A browser's tree tells of a move later than its pixels do, so a place and a value count once read twice. */
export async function awaitRest(batch: Batch, element: Element): Promise<Element> {
  await batch.settle();
  const factsOf = ({ rect, value }: Element): string => JSON.stringify([rect, value]);
  let last: string | undefined;
  const rests = async (attempt: number): Promise<Element | undefined> => {
    if (attempt > 0) await sleep(REST_MS, batch.context.signal);
    const now = (await reread(batch, element)) ?? element;
    const isSame = factsOf(now) === last;
    last = factsOf(now);
    return isSame ? now : undefined;
  };
  return (await batch.until(READ_BACK_MS, rests)) ?? element;
}
