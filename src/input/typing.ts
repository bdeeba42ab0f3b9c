import type { Key } from '../platform/keys.js';
import type { Typist } from '../platform/types.js';
import { hasCode, invalidArgument, ScreenControlError, toScreenControlError } from '../protocol/errors.js';
import { sleep } from '../util/async.js';
import { withLineFeeds } from '../util/line-feeds.js';
import { liftKeys, planChord, tapKeys, tapPlan } from './chords.js';
import type { HeldKey } from './held.js';
import { catchUp, type Job, receiverOf, throwIfFocusLost, throwIfInterrupted } from './job.js';
import { displayName } from './key-names.js';
import { isConcealed } from './secret-paste.js';
import { batchesOf, checkText, type Piece, splitText } from './text.js';

/** At most this many characters can reach a window that takes the focus between two checks. */
const GUARDED_BATCH = 8;
const BATCH = 32;
/** The most that is sent ahead of the receiver. What was sent cannot be stopped. */
const MOST_IN_FLIGHT = 64;
/** Longer than a frame at 60 Hz, for programs that poll the keyboard. */
const PHYSICAL_TAP_MS = 20;
const UNAIMED = 'No window was known to have the focus. Check that the text arrived.';

export interface TypeRequest {
  text: string;
  method?: 'auto' | 'keys' | 'paste' | 'physical' | undefined;
  intervalMs?: number | undefined;
}

export type Typed = {
  chars: number;
  released?: string[];
  note?: string;
};

/** The error that stopped typing, with how far it had got. */
export class TypingStopped extends ScreenControlError {
  constructor(
    readonly reason: ScreenControlError,
    readonly sent: number,
    total: number,
  ) {
    const { code, message, details, remediation, forPerson, status, cause } = reason;
    const astray = code === 'FOCUS_MISMATCH' && sent > 0 ? ' The last few may have gone to that window.' : '';
    super(code, `${message} Sent ${sent} of ${total} characters.${astray}`, {
      remediation,
      forPerson,
      status,
      cause,
      details: { ...details, sent },
    });
  }
}

/** One run of typing, and how far it has got. */
class Typing {
  sent = 0;
  private caughtUpAt = 0;
  private typist: Typist | undefined;
  private readonly gapMs: number;

  constructor(
    private readonly job: Job,
    private readonly request: TypeRequest,
  ) {
    this.gapMs = request.intervalMs ?? job.keyboard.paceMs;
  }

  async run(): Promise<void> {
    const { text, method = 'auto', intervalMs } = this.request;
    if (method === 'paste') return this.paste([...text]);
    if (method === 'physical') return this.typePhysically(strokesOf(text));
    const mayPaste = method === 'auto' && intervalMs === undefined && this.job.clipboard !== undefined;
    try {
      for (const { characters, key } of splitText(text)) {
        if (key) await this.step(characters, () => tapKeys(this.job, [key]));
        else if (mayPaste && (await this.isBetterPasted(characters))) await this.paste(characters);
        else await this.write(characters);
      }
    } finally {
      await this.typist?.finish();
    }
  }

  private async isBetterPasted(characters: string[]): Promise<boolean> {
    const { keyboard, clipboard, signal } = this.job;
    // A clipboard that holds a secret is left alone.
    if (characters.length >= keyboard.pasteFrom && !(await isConcealed(clipboard, 'clipboard', signal))) return true;
    return keyboard.canType !== undefined && !(await keyboard.canType(this.request.text, await receiverOf(this.job)));
  }

  private async write(characters: string[]): Promise<void> {
    const { job } = this;
    this.typist ??= await job.keyboard.startTyping(withLineFeeds(this.request.text), await receiverOf(job), job.signal);
    const { typist } = this;
    const size = this.gapMs > 0 ? 1 : job.guarded ? GUARDED_BATCH : BATCH;
    for (const batch of batchesOf(characters, size, job.guarded)) {
      await this.step(batch, () => typist.write(batch.join(''), job.signal, () => throwIfInterrupted(job)));
    }
  }

  private async paste(characters: string[]): Promise<void> {
    const { job } = this;
    if (!job.clipboard) throw invalidArgument('method', 'pasting is not possible here', 'Use method "keys".');
    await throwIfInterrupted(job);
    const loan = await job.clipboard.lend(withLineFeeds(characters.join('')), await receiverOf(job), job.signal);
    try {
      await this.step(characters, async () => {
        await tapKeys(job, loan.chord);
        if (await loan.collected(job.signal)) return;
        throw new ScreenControlError('INPUT_FAILED', 'The program did not take the pasted text.', {
          remediation: 'Check that a text field has the focus, or use method "keys".',
          forPerson: 'Check that a text field has the focus.',
        });
      });
    } finally {
      await loan.restore();
    }
  }

  private async typePhysically(strokes: Piece[]): Promise<void> {
    const job = { ...this.job, tapMs: Math.max(this.job.tapMs, PHYSICAL_TAP_MS) };
    const plans = await planStrokes(job, strokes);
    const capsLock = await job.keyboard.capsLock();
    // Putting Caps Lock back is clean-up, so no cancellation, focus guard or key of the person's may prevent it.
    const toggleCapsLock = (): Promise<void> =>
      tapKeys({ ...job, guarded: false, giveWay: undefined, signal: new AbortController().signal }, ['CapsLock']);
    if (capsLock) await toggleCapsLock();
    try {
      for (const { characters, key } of strokes) {
        await this.step(characters, () => tapPlan(job, plans.get(key as Key) ?? []));
      }
    } finally {
      if (capsLock) await toggleCapsLock();
    }
  }

  private async step(characters: string[], send: () => Promise<void>): Promise<void> {
    const { job } = this;
    if (this.sent > 0 && this.gapMs > 0) await sleep(this.gapMs, job.signal);
    const inFlight = this.sent - this.caughtUpAt;
    // Enter, Tab and Space press buttons, so a dialog that earlier keys opened must be given time to show.
    const pressesButtons = job.guarded && /^\s/.test(characters[0] ?? '');
    if (inFlight >= MOST_IN_FLIGHT || (pressesButtons && inFlight > 0)) {
      await catchUp(job);
      this.caughtUpAt = this.sent;
    }
    await throwIfInterrupted(job);
    await send();
    this.sent += characters.length;
  }
}

function strokeOf(character: string): Piece {
  return { characters: [character], key: character === ' ' ? 'Space' : character };
}

function strokesOf(text: string): Piece[] {
  return splitText(text).flatMap((piece) => (piece.key ? [piece] : piece.characters.map(strokeOf)));
}

/** Text that the layout cannot type is refused whole, and before any held key is lifted for it. */
async function requireOnKeyboard({ keyboard }: Job, text: string): Promise<void> {
  const keys = strokesOf(text).map(({ key }) => key as Key);
  for (const key of new Set(keys)) {
    if (await keyboard.locate(key, { strict: true })) continue;
    const problem = `character ${keys.indexOf(key) + 1} has no key in the present layout`;
    throw invalidArgument('text', problem, 'Use method "keys".');
  }
}

/** Every stroke is planned before the first is sent, so that a blocked one refuses the whole text. */
async function planStrokes(job: Job, strokes: Piece[]): Promise<Map<Key, HeldKey[]>> {
  const plans = new Map<Key, HeldKey[]>();
  for (const { key } of strokes) if (key && !plans.has(key)) plans.set(key, await planChord(job, [key]));
  return plans;
}

/** Refuses text that cannot be typed, before anything is sent or focused. */
export function checkTypeRequest({ policy }: Pick<Job, 'policy'>, { text, method, intervalMs }: TypeRequest): void {
  checkText(text);
  if (method === 'paste' && intervalMs) throw invalidArgument('interval', 'has no meaning with method "paste"');
  if (method === 'paste') return;
  for (const { key } of splitText(text)) if (key) policy.checkNames([key]);
}

/** A last Enter is often meant to move the focus. After other characters, a move means they may have gone astray. */
async function noteOnFocus(job: Job, text: string): Promise<{ note?: string }> {
  if (!job.guarded) return {};
  const mayMoveFocus = /\s$/.test(text);
  try {
    if (!mayMoveFocus) await catchUp(job);
    await throwIfFocusLost(job);
    return {};
  } catch (error) {
    if (!hasCode(error, 'FOCUS_MISMATCH')) throw error;
    // If the person took it, the last keys may be in their window.
    await job.giveWay?.throwIfPersonActed();
    return mayMoveFocus ? {} : { note: 'The focus moved as the last characters were sent. Check that they arrived.' };
  }
}

/** Types exactly `text`. Held modifiers are lifted meanwhile; other held keys are let go, as they would type too. */
export async function typeText(job: Job, request: TypeRequest): Promise<Typed> {
  checkTypeRequest(job, request);
  const chars = [...request.text].length;
  const typing = new Typing(job, request);
  try {
    await throwIfInterrupted(job);
    if (chars === 0) return { chars };
    if (request.method === 'physical') await requireOnKeyboard(job, request.text);
    const wasHeld = job.held.keys;
    const kept = await liftKeys(job);
    const isUnaimed = job.windows !== undefined && (await receiverOf(job)) === null;
    await typing.run();
    const note = isUnaimed ? { note: UNAIMED } : await noteOnFocus(job, request.text);
    for (const modifier of kept) await job.held.pressKey(modifier, job.signal);
    const released = wasHeld.filter((held) => !kept.has(held)).map(({ key }) => displayName(key));
    return { chars, ...(released.length > 0 ? { released } : {}), ...note };
  } catch (cause) {
    const error = toScreenControlError(cause);
    if (error.code === 'INVALID_ARGUMENT') throw error;
    throw new TypingStopped(error, typing.sent, chars);
  }
}
