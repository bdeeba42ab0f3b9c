import { focusedId, onlyWindow, pollWindows, titleHas, windowsTitled } from '../../desktop/find-window.js';
import { requireDevice } from '../../platform/require.js';
import type { WindowInfo } from '../../platform/types.js';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { quoted } from '../../util/quoted.js';
import { toMs } from '../../util/time.js';
import { awaitCleared } from '../act/await-cleared.js';
import type { Batch } from '../act/batch.js';
import type { StepOutcome } from '../act/outcome.js';
import { awaitChange, awaitQuiet } from '../act/snapshots.js';
import type { StepOf } from '../act/step-record.js';
import { defineStep } from '../act/step-record.js';
import { entered, followFocus } from '../act/switch-window.js';
import { awaitText, awaitTextGone } from '../read/wait-text.js';

const STABLE_SECONDS = 0.5;
/** How long an old window in the background must wait before it passes for the one that is expected. */
const NEW_WINDOW_MS = 1500;

const STEP_FIELDS = {
  condition: field.choice(['text', 'text_gone', 'window', 'window_gone', 'change', 'stable', 'cleared']),
  label: field.words.optional().describe("The text, a part of the window's title, or the field to be cleared"),
  timeout: field.seconds.default(10),
  seconds: field.seconds
    .optional()
    .describe(`For \`stable\`: how long nothing may change, ${STABLE_SECONDS} if absent`),
};
type Step = StepOf<typeof STEP_FIELDS>;

type Wait = (batch: Batch, step: Step, timeoutMs: number) => Promise<StepOutcome | undefined>;

const CONFIRMED: StepOutcome = { outcome: 'confirmed' };

const text: Wait = (batch, { label = '' }, timeoutMs) => awaitText(batch, label, timeoutMs);

const textGone: Wait = (batch, { label = '' }, timeoutMs) => awaitTextGone(batch, label, timeoutMs);

/** A background batch must not go on in the window that the person is using, though it may in its own dialog. */
function isPersons({ visited }: Batch, focused: WindowInfo): boolean {
  return !visited.some(({ id }) => id === focused.id || id === focused.owner);
}

const window: Wait = async (batch, { label = '' }, timeoutMs) => {
  const { context } = batch;

  const oldOnesCountFrom = performance.now() + Math.min(NEW_WINDOW_MS, timeoutMs);
  const find = async (): Promise<WindowInfo | undefined> => {
    const titled = await windowsTitled(context, label);
    const focused = await focusedId(context);
    const matches = titled.filter((each) => !(context.isBackground && each.id === focused && isPersons(batch, each)));
    const hadTitle = ({ id }: WindowInfo): boolean =>
      batch.windowsBefore.some((old) => old.id === id && titleHas(old, label));
    const fresh = matches.filter((each) => !hadTitle(each));
    const pool = fresh.length > 0 || performance.now() < oldOnesCountFrom ? fresh : matches;
    return pool.find(({ id }) => id === focused) ?? onlyWindow(pool, label);
  };
  const found = await pollWindows(context, timeoutMs, find);
  return found && entered(batch, found);
};

const windowGone: Wait = async (batch, { label }, timeoutMs) => {
  const { context } = batch;
  requireDevice(context.backend, 'windows');
  const current = batch.window;
  if (label === undefined && !current) throw invalidArgument('label', 'is required, as no window has the focus');
  const isGone = async (): Promise<boolean> => {
    // The batch's own window is meant if it fits, whatever others have such a title.
    if (current && (label === undefined || titleHas(current, label))) return !(await batch.isOpen());
    return (await windowsTitled(context, label as string)).length === 0;
  };
  if (!(await pollWindows(context, timeoutMs, isGone))) return undefined;
  await followFocus(batch);
  return CONFIRMED;
};

const change: Wait = async (batch, _step, timeoutMs) => {
  const since = batch.beforeInput ?? (await batch.snapshot());
  batch.beforeInput = undefined;
  if (!(await awaitChange(batch.context, batch.window, since, timeoutMs))) return undefined;
  batch.markActed();
  return CONFIRMED;
};

const stable: Wait = async (batch, { seconds = STABLE_SECONDS }, timeoutMs) =>
  (await awaitQuiet(batch.context, batch.window, toMs(seconds), timeoutMs)) ? CONFIRMED : undefined;

const cleared: Wait = (batch, { label }, timeoutMs) => awaitCleared(batch, label, timeoutMs);

const WAITS: Record<Step['condition'], [wait: Wait, failure: string]> = {
  text: [text, 'The text did not show'],
  text_gone: [textGone, 'The text did not go'],
  window: [window, 'No window had that in its title'],
  window_gone: [windowGone, 'The window did not close'],
  change: [change, 'Nothing changed'],
  stable: [stable, 'The screen did not come to rest'],
  cleared: [cleared, 'The program did not clear the fields that were filled'],
};

function validateWait({ condition, label, seconds }: Step): void {
  const takesLabel = !['change', 'stable'].includes(condition);
  if (label === undefined && takesLabel && condition !== 'window_gone' && condition !== 'cleared') {
    throw invalidArgument('label', `is required to wait for ${condition}`);
  }
  if (label !== undefined && !takesLabel) throw invalidArgument('label', `has no meaning with ${condition}`);
  if (seconds !== undefined && condition !== 'stable') {
    throw invalidArgument('seconds', 'goes only with stable', 'To bound a wait, use timeout.');
  }
}

export default defineStep({
  name: 'wait',
  summary:
    'Waits for a condition. After `window` or `window_gone`, later steps work in the window that came, or that then has the focus.',
  checkSummary:
    'That the condition holds. Text counts also out of view. `text_gone` is `sent` if the program shows only some of its rows or slides, or if OCR may have missed the word. `cleared` holds once a field that the batch has just filled is empty again, or gone. With a `label` it must be that field, and still be there.',
  help: 'condition, label (text or title). Later steps go to an awaited window',
  fields: STEP_FIELDS,
  audit: { condition: 'value' },
  onlyWatches: true,
  worksInWindow: ({ condition }) => condition !== 'window' && condition !== 'window_gone',
  followsDialogs: ({ condition }) => condition === 'text' || condition === 'cleared',
  validate: validateWait,
  async run(batch, step) {
    const [wait, failure] = WAITS[step.condition];
    const timeoutMs = toMs(step.timeout);
    const done = await wait(batch, step, timeoutMs);
    if (done) return done;
    const subject = step.label === undefined ? '' : `: ${quoted(step.label)}`;
    throw new ScreenControlError('OPERATION_TIMEOUT', `${failure} within ${timeoutMs / 1000} s${subject}.`, {
      remediation: 'See what happened instead, or wait again with a longer timeout.',
    });
  },
});
