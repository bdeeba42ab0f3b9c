/** Types a stored secret. It has a way of its own, as any other text may be pasted, retyped, counted and quoted. */
import type { Job } from '../../../input/job.js';
import { TypingStopped, typeText } from '../../../input/typing.js';
import type { WindowInfo } from '../../../platform/types.js';
import { isBrowser } from '../../../policy/privacy/defaults.js';
import type { SecretValue } from '../../../policy/secrets/index.js';
import { fromCorner } from '../../../policy/secrets/showing.js';
import { windowOfPlace } from '../../../policy/secrets/typed-file.js';
import { ScreenControlError, toScreenControlError } from '../../../protocol/errors.js';
import { ignore } from '../../../util/async.js';
import { aimInBackground, notOffered } from '../../background/aim.js';
import { takesKeys, withKeysIn } from '../../background/keys.js';
import { notInBackground } from '../../background/refusals.js';
import { textPartOf } from '../../background/type.js';
import { type Element, is, isInDocument, TYPABLE } from '../../see/element.js';
import { aim } from '../aim.js';
import { type Batch, SURE_EFFECT_MS } from '../batch.js';
import { boxBeside } from '../caption.js';
import { type StepOutcome, withDetail } from '../outcome.js';
import { hasTarget, type Target } from '../target.js';
import { unusable } from '../target-errors.js';
import { caretToEnd, clearField, clearParagraph, enterTarget, requireTakesText } from './focus-field.js';
import { requireReceiver, takesText } from './key-receiver.js';
import { confirmSecret, readUnblanked } from './secret-read-back.js';
import { isParagraph, whyUnreadable } from './text-read-back.js';

export type SecretStep = Target & { secret: string; replace: boolean };

/** These may take text that no tree shows. Any other control would take its letters as commands. */
const SURFACES = ['canvas', 'document', 'group', 'window', 'cell'];
const PREFERS_FIELDS = { prefers: ({ role }: Element): boolean => TYPABLE.has(role) };

function refused(why: string, remediation: string): ScreenControlError {
  return new ScreenControlError('INPUT_BLOCKED', `A secret is not typed ${why}.`, { remediation });
}

/** A browser sends what is typed in its address bar to a search engine, letter by letter. */
async function refuseBrowserBars(batch: Batch, step: SecretStep, field: Element | undefined): Promise<void> {
  if (field && (is(field, 'password') || isInDocument(field))) return;
  const { className, pid } = batch.window as WindowInfo;
  const program = pid > 0 ? await batch.context.host.process(pid).catch(ignore) : undefined;
  if (!field?.frame && !isBrowser(className, program)) return;
  if (field && field.role !== 'document') throw refused("in a browser's own bars", 'Name a field of the page.');
  if (!hasTarget(step)) throw refused('at the caret of a browser that does not tell where that is', 'Name the field.');
}

/** Says nothing of the text, nor of how much of it was sent, and never advises a paste. */
function withoutTraces(cause: unknown): ScreenControlError {
  const { code, message, status, details } = toScreenControlError(
    cause instanceof TypingStopped ? cause.reason : cause,
  );
  const { sent: _sent, ...rest } = details;
  const isAboutText = ['INPUT_FAILED', 'INVALID_ARGUMENT', 'INTERNAL'].includes(code);
  const why = isAboutText ? 'A key is held down, or the keyboard layout lacks a character.' : message;
  return new ScreenControlError(code, `${why} The secret was not typed whole.`, {
    remediation: 'Look at the screen, then type it again with replace.',
    status,
    details: isAboutText ? {} : rest,
  });
}

class SecretEntry {
  /** Set once it is on its way. */
  private typing: SecretValue | undefined;

  constructor(
    private readonly batch: Batch,
    private readonly step: SecretStep,
  ) {}

  /** Throws unless the rule matches the window as it is now. */
  allowed(): Promise<SecretValue> {
    const { context, window } = this.batch;
    return context.secrets.valueFor(this.step.secret, window, context.signal);
  }

  /** `field` has the focus. */
  async byKeys(field: Element | undefined): Promise<StepOutcome> {
    const { batch, step } = this;
    await this.requireFit(field);
    if (step.replace && field && isParagraph(field)) await clearParagraph(batch, field, step.secret);
    else if (step.replace) await clearField(batch, field, step.secret);
    const send = (): Promise<boolean> => batch.send((job) => this.sendKeys(job, field), 'text');
    return (await this.deliver(field, send)) as StepOutcome;
  }

  /** Undefined if the field offers no way, and so is as it was. */
  async byTree(field: Element): Promise<StepOutcome | undefined> {
    const { batch, step } = this;
    if (field.role !== 'textbox') return undefined;
    await this.requireFit(field);
    return this.deliver(field, async () => {
      // This waits for the person, and the rule is to be checked after any wait.
      await batch.beforeRequest(batch.window as WindowInfo);
      const { value: text } = await this.announce(field);
      if (!step.replace && (await batch.perform(field, { do: 'appendText', text }))) return true;
      return (step.replace || field.value === '') && batch.perform(field, { do: 'setText', text });
    });
  }

  private async requireFit(field: Element | undefined): Promise<void> {
    const { batch } = this;
    await this.allowed();
    await refuseBrowserBars(batch, this.step, field);
    if (field && !takesText(field) && !SURFACES.includes(field.role)) {
      throw unusable(batch.context.refs, field, 'takes no text', 'Name a field that can be edited.');
    }
    if (field) batch.filled.note(field, '');
  }

  private async deliver(field: Element | undefined, send: () => Promise<boolean>): Promise<StepOutcome | undefined> {
    const { batch, step } = this;
    const { showing, typed } = batch.context.secrets;
    const unreadable = whyUnreadable(field);
    const before = field && !unreadable ? await readUnblanked(batch, field) : undefined;
    showing.isTyping = true;
    try {
      if (!(await send()) || !this.typing) return undefined;
      const done = before
        ? await confirmSecret(batch, { field: before, replace: step.replace, ...this.typing })
        : { ...(await batch.effect(SURE_EFFECT_MS)), detail: unreadable ?? 'not read back' };
      // It is there whole, and the rest of a document is ordinary text.
      if (field?.node && (is(field, 'multiline') || isParagraph(field))) await typed.disown([field.node]);
      return done;
    } finally {
      showing.isTyping = false;
    }
  }

  /** The last check of the rule. From here on the secret is blanked, also by the next server if this one dies. */
  private async announce(field: Element | undefined): Promise<SecretValue> {
    const { secrets } = this.batch.context;
    const window = this.batch.window as WindowInfo;
    const { account, value } = await this.allowed();
    const isShown = !field || !is(field, 'password');
    // A terminal that asks for a password does not show it, and would be blacked out for nothing.
    const isField = field && ![...SURFACES, 'terminal'].includes(field.role);
    const place = {
      window: windowOfPlace(window),
      node: isField ? field.node : undefined,
      isOwn: isField,
      rect: isField && isShown ? fromCorner(field.rect, window) : undefined,
    };
    secrets.showing.expect(place);
    await secrets.typed.add(account, value, place, isShown);
    // Saving took a moment, in which a page may have given way to another.
    await this.allowed();
    this.typing = { account, value };
    return this.typing;
  }

  private async sendKeys(job: Job, field: Element | undefined): Promise<boolean> {
    const { account, value } = await this.announce(field);
    try {
      await typeText({ ...job, clipboard: undefined }, { text: value, method: 'keys' });
      return true;
    } catch (cause) {
      const isShown = !field || !is(field, 'password');
      const sent = cause instanceof TypingStopped ? cause.sent : 0;
      if (isShown) await this.batch.context.secrets.typed.noteCut(account, sent).catch(ignore);
      throw withoutTraces(cause);
    }
  }
}

export async function typeSecret(batch: Batch, step: SecretStep): Promise<StepOutcome> {
  const entry = new SecretEntry(batch, step);
  if (!hasTarget(step)) {
    await entry.allowed();
    await batch.prepare();
    return entry.byKeys(await requireReceiver(batch));
  }
  // The page that has the field, and its title, may still be on their way.
  const target = await aim(batch, step, PREFERS_FIELDS);
  await entry.allowed();
  if (target.element?.node !== undefined) await refuseBrowserBars(batch, step, target.element);
  const field = await enterTarget(batch, step, target, await boxBeside(batch, target));
  return withDetail(await entry.byKeys(field ?? (await requireReceiver(batch))), target.detail);
}

async function fieldInBackground(batch: Batch, step: SecretStep): Promise<Element> {
  const { meantFocus } = batch;
  const element = hasTarget(step)
    ? (await aimInBackground(batch, step, PREFERS_FIELDS)).element
    : (await batch.view('tree')).elements.find((each) =>
        meantFocus ? each.id === meantFocus.id : is(each, 'focused'),
      );
  if (element) requireTakesText(batch, element);
  if (element && TYPABLE.has(element.role)) return textPartOf(batch, element);
  throw notInBackground('a secret needs a field of the accessibility tree as its target');
}

export async function typeSecretInBackground(batch: Batch, step: SecretStep): Promise<StepOutcome> {
  const entry = new SecretEntry(batch, step);
  const field = await fieldInBackground(batch, step);
  const done = await entry.byTree(field);
  if (done) {
    batch.meantFocus = field;
    return done;
  }
  if (!(await takesKeys(batch))) throw notOffered(batch, field, 'take this text');
  await entry.allowed();
  return withKeysIn(batch, field, 'text', async (focused = field) => {
    if (hasTarget(step) && !step.replace) await caretToEnd(batch, focused);
    return entry.byKeys(focused);
  });
}
