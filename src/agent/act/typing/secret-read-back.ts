/** Reads a secret back from a field that shows it. This is the one reading that is not blanked, and no reply quotes it. */
import type { SecretValue } from '../../../policy/secrets/index.js';
import { SHORT } from '../../../policy/secrets/needle.js';
import { type Element, is } from '../../see/element.js';
import { readElement } from '../../see/view.js';
import type { Batch } from '../batch.js';
import type { StepOutcome } from '../outcome.js';
import { notConfirmed } from '../target-errors.js';
import { isLaidOut } from './laid-out.js';
import { addedTo, holdsInserted, holdsOnly, isPartOf, sharedStart } from './typed-text.js';

const READ_BACK_MS = 4000;

interface Entry extends SecretValue {
  /** As `readUnblanked` gave it before. */
  field: Element;
  replace: boolean;
}

/** Undefined if the field, or its window, has gone. */
export async function readUnblanked(batch: Batch, field: Element): Promise<Element | undefined> {
  const { context } = batch;
  const backend = context.secrets.unblanked;
  const window = batch.window && (await backend.windows?.get(batch.window.id));
  return window && readElement({ ...context, backend }, window, field);
}

/** What has come into the field. All that it holds, if the old text has changed too. */
function arrivedIn({ field, replace }: Entry, value: string): string {
  return replace ? value : (addedTo(field.value ?? '', value) ?? value);
}

function outcomeOf(entry: Entry, now: Element | undefined): StepOutcome | undefined {
  const { field, replace, value: secret } = entry;
  if (!now) return { outcome: 'sent', detail: 'the field has gone, so not read back' };
  if (is(now, 'password')) return { outcome: 'sent', detail: 'a password cannot be read back' };
  const [old, value] = [replace ? '' : (field.value ?? ''), now.value ?? ''];
  const holds = (text: string): boolean =>
    replace ? holdsOnly(text, secret) : holdsInserted(old, text, secret) || holdsOnly(text, old.trimEnd() + secret);
  if (holds(value) || (is(field, 'multiline') && holds(value.replace(/\n$/, '')))) return { outcome: 'confirmed' };
  // Another case would be another password, but a card's number is the same in groups.
  const isGrouped = !/\p{L}/u.test(secret) && isLaidOut(arrivedIn(entry, value), secret, false);
  return isGrouped ? { outcome: 'confirmed', detail: 'as the field lays it out' } : undefined;
}

/** A code may have a box for each character. */
async function isInBoxes(batch: Batch, { field, value }: Entry): Promise<boolean> {
  const boxes = (await batch.view('tree')).elements.filter(({ role }) => role === 'textbox');
  const first = boxes.findIndex(({ id }) => id === field.id);
  let held = '';
  for (const box of first < 0 ? [] : boxes.slice(first, first + value.length)) {
    const now = await readUnblanked(batch, box);
    if (now?.value?.length !== 1) return false;
    held += now.value;
  }
  return held === value;
}

/** From now on, what the field has made of the secret is blanked as well. */
async function noteRemains({ context }: Batch, entry: Entry, now: Element): Promise<void> {
  const { typed } = context.secrets;
  const { account, value: secret, field } = entry;
  const arrived = arrivedIn(entry, now.value ?? '');
  if (now.value === field.value || arrived.includes(secret)) return;
  // The rest of a document is not the secret.
  if (!is(field, 'multiline') || arrived.length <= 2 * secret.length) {
    await typed.noteRemains(account, arrived);
  }
  const shared = sharedStart(arrived, secret);
  if (shared >= SHORT) await typed.noteCut(account, shared);
}

export async function confirmSecret(batch: Batch, entry: Entry): Promise<StepOutcome> {
  let now: Element | undefined;
  let done: StepOutcome | undefined;
  try {
    done = await batch.until(READ_BACK_MS, async (attempt) => {
      now = await readUnblanked(batch, entry.field);
      if (!now && attempt === 0) return undefined;
      const hasMovedOn = now?.value?.length === 1 && !is(now, 'focused');
      if (hasMovedOn && (await isInBoxes(batch, entry))) return { outcome: 'confirmed' };
      return outcomeOf(entry, now);
    });
  } finally {
    if (now?.value && (!done || done.detail)) await noteRemains(batch, entry, now);
  }
  if (done) return done;
  const value = now?.value ?? '';
  const remediation = 'Check that it is the right field. To try again, use replace.';
  if (value === entry.field.value && !entry.replace) {
    throw notConfirmed('The field is as it was: it did not take the secret.').with({ remediation });
  }
  const arrived = arrivedIn(entry, value);
  const isPart = arrived !== '' && isPartOf(arrived, entry.value);
  const problem = isPart ? 'The field took only a part of the secret.' : 'The field does not hold the secret.';
  throw notConfirmed(problem).with({ remediation });
}
