/** What the end of a batch says of its row. A row is done only if nothing speaks against that. */
import { type FormFate, givesCommand } from '../../agent/act/filled-fields.js';
import type { ScreenControlError } from '../../protocol/errors.js';
import type { AnyStep, Change, StepResult } from '../../protocol/operations/agent.js';
import { quoted } from '../../util/quoted.js';
import type { Ending } from '../send-batch.js';
import type { Fate, Outputs } from './journal.js';

export const UNHEARD = 'it was sent, and no reply says how far it got';
const IF_RIGHT =
  'If that is how the program accepts a row, have the routine wait for the text that says so, and then bring the form back.';

export interface Surprise {
  /** Where the row stopped. It holds no text from the screen, as the journal keeps it. */
  why: string;
  /** What the server said, and what else helps. */
  detail: string;
  code?: string;
  step?: number;
  /** A window came up. A slow program may have meant it for the row before. */
  isWindow: boolean;
}

export interface Verdict {
  fate: Fate;
  surprise?: Surprise;
}

const SHORT_OF_CLEARED: Record<FormFate, number> = { cleared: 0, gone: 1, kept: 2 };

/** Whether `form` is a weaker sign than `other` that the program took a row. */
export const isWeaker = (form: FormFate, other: FormFate): boolean => SHORT_OF_CLEARED[form] > SHORT_OF_CLEARED[other];

export const formDid = (form: FormFate): string =>
  form === 'kept' ? 'the form kept its values' : 'the form gave way to something else';

/** Whether a step after the last command would fail, or read nothing, if the program had refused the row. */
function checksItsEnd(steps: readonly AnyStep[], form: FormFate | undefined): boolean {
  // A form has also gone from a page that tells of an error.
  const provesNothing = ({ condition }: AnyStep): boolean =>
    condition === 'stable' || (form === 'gone' && (condition === 'cleared' || condition === 'change'));
  const last = steps.findLast((step) => !provesNothing(step));
  return last?.do === 'wait' || last?.do === 'read';
}

export const isChecked = (steps: readonly AnyStep[], form: FormFate | undefined): boolean =>
  form === 'cleared' || checksItsEnd(steps, form);

/** With one command, which sends the form, a routine relies on the program to show that again. */
function mayBringFormBack(steps: readonly AnyStep[]): boolean {
  return steps.filter((step) => step.do === 'launch' || givesCommand(step)).length > 1;
}

function stepName(index: number, steps: readonly AnyStep[]): string {
  const step = steps[index];
  if (!step) return `step ${index + 1}`;
  const label = typeof step.label === 'string' && quoted(step.label, 40);
  return `step ${index + 1} of ${steps.length} (${[step.do, step.condition, label].filter(Boolean).join(' ')})`;
}

function hasNewWindow({ changes = [] }: { changes?: Change[] }): boolean {
  return changes.some(({ change, window }) => change === 'added' && window);
}

/** Which of the values that were read may be wrong. */
function unsureReads(steps: AnyStep[], results: StepResult[]): string | undefined {
  const unsure = steps.flatMap(({ as: name }, index) => {
    const { outcome, more, detail = 'only its first part was read' } = results[index] ?? {};
    return name && (outcome !== 'confirmed' || more !== undefined) ? [`${name}: ${detail}`] : [];
  });
  return unsure.join('; ') || undefined;
}

function ofError({ code, message, remediation, details }: ScreenControlError, steps: AnyStep[], unsent: Fate): Verdict {
  const results = details.steps as StepResult[] | undefined;
  const index = results?.findIndex(({ outcome }) => outcome === 'failed') ?? -1;
  const isUnsent = details.sent_input === false;
  const unplaced = isUnsent ? `it was not begun (${code})` : `${UNHEARD} (${code})`;
  const why = index < 0 ? unplaced : `it stopped at ${stepName(index, steps)} with ${code}`;
  // That advice warns of input that may have arrived.
  const advice = isUnsent && code === 'CANCELLED' ? undefined : remediation;
  const detail = String(details.text ?? [message, advice].filter(Boolean).join('\n'));
  return {
    fate: isUnsent ? unsent : { state: 'doubt', why, outputs: details.outputs as Outputs | undefined },
    surprise: {
      why,
      detail,
      code,
      isWindow: code === 'FOCUS_MISMATCH' || hasNewWindow(details),
      ...(index >= 0 && { step: index + 1 }),
    },
  };
}

export interface Expectation {
  /** As they were sent, with their blanks. */
  steps: AnyStep[];
  /** What the form did after other rows. */
  usual?: FormFate | undefined;
  /** Whether the routine is run for one row after another, and so needs its form again. */
  repeats?: boolean;
  /** The row's fate if it sent nothing. */
  unsent: Fate;
}

export function verdictOn({ reply, error }: Ending, { steps, usual, repeats, unsent }: Expectation): Verdict {
  if (error) return ofError(error, steps, unsent);
  const { outputs, form, left_open: leftOpen, text } = reply;
  const doubt = (what: string, advice?: string): Verdict => {
    const why = `it ran to ${stepName(steps.length - 1, steps)}, but ${what}`;
    return {
      fate: { state: 'doubt', why, outputs },
      surprise: { why, detail: advice ? `${text}\n${advice}` : text, step: steps.length, isWindow: !!leftOpen?.length },
    };
  };
  if (leftOpen?.length) return doubt('a new window of the program stayed open');
  if (!leftOpen && form !== 'cleared') return doubt('the screen was not read afterwards');
  if (form && usual && isWeaker(form, usual)) return doubt(`${formDid(form)}, as it did not after other rows`);
  const mayBeError = form === 'gone' && !isChecked(steps, form);
  if (mayBeError && repeats && !mayBringFormBack(steps))
    return doubt(`${formDid(form)}, which may be an error`, IF_RIGHT);
  const note = unsureReads(steps, reply.steps);
  return { fate: { state: 'done', outputs, note, ...((form === 'kept' || mayBeError) && { form }) } };
}
