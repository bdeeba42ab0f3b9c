/**
 * What a page has at a point. Chromium passes the question on to the page and answers at once: with the page's last
 * answer if that lies around the point, and otherwise with a guess from boxes. Only a later answer is the page's own.
 */
import { abortable, poll, sleep } from '../../../util/async.js';
import { contains, type Point } from '../../../util/geometry.js';
import type { PageAim } from '../../accessibility.js';
import { isChromium, isFirefox } from './toolkits.js';
import { pageAround, promptOver, type TreeEntry } from './tree-entry.js';
import type { TreeWalk } from './walk.js';

/** Long enough for a page that is not busy. */
const ANSWER_MS = 50;
const GLANCE_MS = 3;
const MOST_ANSWERS = 4;
const MOST_UNLISTED = 8;
const BESIDE_PIXELS = 4;

/** The id of what the browser says is at the point, after a wait. */
type Ask = (afterMs: number) => Promise<string | undefined>;

/** The first answer that repeats the one before it. */
async function steadyAnswer(ask: Ask, first: string | undefined, firstWaitMs = ANSWER_MS): Promise<string | undefined> {
  let last = first;
  for (let count = 1; count < MOST_ANSWERS; count++) {
    const hit = await ask(count === 1 ? firstWaitMs : ANSWER_MS);
    if (hit === last) break;
    last = hit;
  }
  return last;
}

/**
 * For a page that has just been asked about what lies around the target. Where that answer gives way to the target, the
 * page has been seen to speak, and need not be waited for. A guess that is the target proves nothing.
 */
export async function answerAfterBeside(
  ask: Ask,
  { isTarget, isHolder }: Record<'isTarget' | 'isHolder', (id?: string) => boolean>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const first = await ask(GLANCE_MS);
  if (!isHolder(first)) return steadyAnswer(ask, first);
  const targetTwice = async (): Promise<string | undefined> => {
    const hit = await ask(0);
    return isTarget(hit) && (await ask(GLANCE_MS)) === hit ? hit : undefined;
  };
  const hit = await poll(targetTwice, { timeoutMs: ANSWER_MS, intervalMs: GLANCE_MS, signal });
  return hit ?? steadyAnswer(ask, first, 0);
}

function isWithin(entry: TreeEntry | undefined, holder: TreeEntry | undefined): boolean {
  return entry !== undefined && (entry === holder || isWithin(entry.parent, holder));
}

/**
 * Whether only the target, its parts and what holds it lie at these points. The page's answer about a neighbour would
 * give way to a guess, and a guess finds the target through a veil.
 */
export function isAloneAt(target: TreeEntry, points: Point[]): boolean {
  let page = target;
  for (let outer = pageAround(page); outer; outer = pageAround(outer)) page = outer;
  const hasStranger = (entry: TreeEntry): boolean => {
    if (entry === target) return false;
    const rect = entry.node?.rect;
    const isThere = !!rect && points.some((point) => contains(rect, point));
    return (isThere && !isWithin(target, entry)) || (entry.children ?? []).some(hasStranger);
  };
  return !hasStranger(page);
}

async function listedAt(walk: TreeWalk, page: TreeEntry, point: Point): Promise<string | undefined> {
  const { origin, scale, coordinates } = page.placement;
  if (!origin) return undefined;
  // Firefox scales the places that it gives, but not the point that it is asked about.
  const unit = isFirefox(walk.toolkit) ? 1 : scale;
  const own = { x: Math.round((point.x - origin.x) / unit), y: Math.round((point.y - origin.y) / unit) };
  let hit = await page.element.childAt(own, coordinates);
  // Chromium finds the words on a button, which it does not list as a child of that.
  for (let up = 0; hit && !walk.pageEntry(hit.id) && up < MOST_UNLISTED; up++) hit = await hit.parent();
  return hit?.id;
}

export async function nodeInPage(
  walk: TreeWalk,
  { page, target }: PageAim & { page: string },
  point: Point,
  signal: AbortSignal,
): Promise<string | undefined> {
  const entry = walk.pageEntry(page);
  if (!entry?.placement.origin) return undefined;
  const prompt = promptOver(entry);
  if (prompt) return prompt.node?.id;
  const askAt = (at: Point): Promise<string | undefined> => abortable(listedAt(walk, entry, at), signal);
  const ask: Ask = async (afterMs) => {
    if (afterMs > 0) await sleep(afterMs, signal);
    return askAt(point);
  };
  const wanted = isChromium(walk.toolkit) ? walk.pageEntry(target) : undefined;
  const rect = wanted?.node?.rect;
  const beside = rect && { x: rect.x + rect.width + BESIDE_PIXELS, y: point.y };
  const isAlone = beside && isAloneAt(wanted, [point, beside]);
  if (isAlone) await askAt(beside);
  const isTarget = (id = ''): boolean => isWithin(walk.pageEntry(id), wanted);
  const isHolder = (id = ''): boolean => isWithin(wanted?.parent, walk.pageEntry(id));
  const hit = isAlone
    ? await answerAfterBeside(ask, { isTarget, isHolder }, signal)
    : await steadyAnswer(ask, await ask(0));
  // Firefox finds text as the element that holds it.
  return hit !== undefined && hit === walk.holderOfText(target) ? target : hit;
}
