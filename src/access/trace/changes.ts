/** What changed in a window, in words for a person. */
import { elementChanges } from '../../agent/act/element-changes.js';
import { Refs } from '../../agent/see/refs.js';
import type { Recording, Views } from '../../agent/trace/recorder.js';
import type { Change } from '../../protocol/operations/agent.js';
import { inQuotes } from './words.js';

const MOST_LINES = 12;
const ELEMENT_WORDS = { added: 'Appeared', removed: 'No longer shown', changed: 'Now' };
const WINDOW_WORDS = { added: 'Window opened', removed: 'Window closed', changed: 'Window' };

function lineOf({ change, window, element }: Change): string {
  if (!element) return `${WINDOW_WORDS[change]}: ${inQuotes(window?.title ?? '')}`;
  const { role, name, value, states = [] } = element;
  const named = [role, name && inQuotes(name), value !== undefined && `= ${inQuotes(value)}`].filter(Boolean);
  return `${ELEMENT_WORDS[change]}: ${[named.join(' '), ...states].join(', ')}`;
}

/** `titles` are those that are shown anyway. */
export function changeLines(changes: readonly Change[], titles: readonly (string | undefined)[] = []): string[] {
  const news = changes.filter(
    ({ change, window }) => !(change === 'changed' && window && titles.includes(window.title)),
  );
  const lines = news.slice(0, MOST_LINES).map(lineOf);
  return news.length > MOST_LINES ? [...lines, `and ${news.length - MOST_LINES} more`] : lines;
}

/** Undefined unless both are of one window. A deeper reading has more elements, so like is compared with like. */
function changesBetween(before: Views, after: Views): Change[] | undefined {
  const depth = before.normal && after.normal ? 'normal' : 'tree';
  const [from, to] = [before[depth], after[depth]];
  if (!from || !to || from.window?.id !== to.window?.id) return undefined;
  // Refs of its own, so that the trace uses up none of the callers'.
  return elementChanges(new Refs({ start: 0, next: () => 0 }), from, to).changes;
}

/** For each step, what differed at the batch's next reading. Steps with no reading between them are told together. */
export function changesBySteps({ steps, views: last }: Recording): (string[] | undefined)[] {
  const told: (string[] | undefined)[] = [];
  let start: { index: number; views: Views } | undefined;
  let acted: number | undefined;
  for (const [index, { views, hasActed }] of [...steps, { views: last, hasActed: false }].entries()) {
    if (views && start && acted !== undefined) {
      // The next reading may be of another window.
      const changes = changesBetween(start.views, views) ?? changesBetween(start.views, steps[acted]?.viewsAtEnd ?? {});
      const lines = changeLines(changes ?? []);
      const shared = start.index < acted ? [`From step ${start.index + 1} on:`] : [];
      if (lines.length > 0) told[acted] = [...shared, ...lines];
    }
    if (views) [start, acted] = [{ index, views }, undefined];
    if (hasActed) acted = index;
  }
  return told;
}
