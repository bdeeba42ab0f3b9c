/** Runs the trials of one scene through the product. */
import type { AnyStep, SeenElement, StepResult } from '../../src/protocol/operations/agent.js';
import { poll, sleep } from '../../src/util/async.js';
import type { Body } from '../../tests/support/api.js';
import { type Claim, type Evidence, type Fault, judge } from './judge.js';
import type { Rig } from './rig.js';
import type { Command, Report, Scene } from './scene.js';
import type { Trial } from './trial.js';

const CALL_MS = 120_000;
const SHOW_MS = 10_000;
/** How long a toolkit may animate a press before it acts on it. */
const ANIMATION_MS = 400;
const MOST_PARTS = 50;

export interface Played extends Evidence {
  faults: Fault[];
  exchanges: { request: object; reply: Body }[];
  ms: number;
}

let headings = 0;

export class Player {
  private exchanges: Played['exchanges'] = [];
  private needsShowing = true;

  constructor(
    private readonly rig: Rig,
    private readonly scene: Scene,
  ) {}

  async play(trial: Trial): Promise<Played> {
    this.exchanges = [];
    if (this.needsShowing) await this.prepare({ do: 'show', scene: this.scene });
    else requireNoLateInput(await this.rig.report());
    const ref = trial.ref && (await this.refOf(trial.ref));
    if (trial.cue) await this.prepare(trial.cue);
    const before = await this.rig.tell(trial.meanwhile ?? { do: 'report' });

    const start = performance.now();
    const claim: Claim =
      trial.ref && !ref
        ? { outcome: 'failed', detail: 'A look did not list the button of every row.' }
        : await this.act(trial.steps.map((step) => ({ ...step, ref })));
    const ms = performance.now() - start;

    const evidence = await this.gather(trial, claim, before);
    const faults = judge(trial, evidence);
    // No step inherits the mess of another.
    this.needsShowing = faults.length > 0 || evidence.after.open || trial.spoils !== undefined;
    return { ...evidence, faults, exchanges: this.exchanges, ms };
  }

  /** `sent` does not say that the effect has come yet, so a missing one gets a moment more. `confirmed` gets none. */
  private async gather(trial: Trial, claim: Claim, before: Report): Promise<Evidence> {
    const first = { claim, before, after: await this.rig.report() };
    if (!judge(trial, first).some(({ kind }) => kind === 'false ok')) return first;
    await sleep(ANIMATION_MS);
    const later = await this.rig.report();
    return { claim, before, after: { ...later, events: [...first.after.events, ...later.events] } };
  }

  /** A browser tells of a change some time after it. So a new heading follows it, and a look must show that. */
  private async prepare(command: Command): Promise<void> {
    await this.rig.tell(command);
    const heading = `Sheet ${++headings} ready`;
    await this.rig.tell({ do: 'heading', text: heading });
    const dialog = command.do === 'open' && this.scene.controls.find(({ id }) => id === command.id);
    const sign = dialog && dialog.type === 'dialog' ? dialog.title : heading;
    const shows = async (): Promise<boolean> => (await this.call('/api/look', {})).text?.includes(sign);
    if (!(await poll(shows, { timeoutMs: SHOW_MS }))) throw new Error(`No look showed "${sign}".`);
  }

  private async refOf({ name, row, rows }: NonNullable<Trial['ref']>): Promise<string | undefined> {
    const request = { hwnd: this.rig.hwnd, find: name };
    const reply = await this.call('/api/look', request);
    this.exchanges.push({ request, reply });
    const buttons = ((reply.elements ?? []) as SeenElement[]).filter(
      (each) => each.role === 'button' && each.name === name,
    );
    return buttons.length === rows ? buttons[row]?.ref : undefined;
  }

  /** Follows `more` to the end of a long value. */
  private async act(steps: AnyStep[], part = 1): Promise<Claim> {
    const request = { hwnd: this.rig.hwnd, steps, reply: 'none' };
    const reply = await this.call('/api/act', request);
    this.exchanges.push({ request, reply });
    // A request that was turned down whole would pass for a right refusal, and prove nothing.
    if (!reply.steps) throw new Error(`The batch did not start. ${reply.code}: ${reply.error}`);
    const ran = (reply.steps as StepResult[]).filter((each) => each.outcome !== 'skipped');
    const last = ran.find((each) => each.outcome === 'failed') ?? (ran.at(-1) as StepResult);
    const earlier = ran.slice(0, ran.indexOf(last)).filter((each) => each.do === 'click').length;
    const { value, detail, more } = last;
    const outcome = last.outcome as Claim['outcome'];
    if (more === undefined || part === MOST_PARTS) return { outcome, value, detail, earlier };
    const rest = await this.act([{ ...(steps[0] as AnyStep), offset: more }], part + 1);
    return { ...rest, value: (value ?? '') + (rest.value ?? '') };
  }

  private async call(path: string, request: object): Promise<Body> {
    return (await this.rig.api.tryPost(path, request, { signal: AbortSignal.timeout(CALL_MS) })).body;
  }
}

/** Proves the barrier: whatever came after a step was judged would have escaped the judge. */
function requireNoLateInput({ events }: Report): void {
  if (events.length > 0) throw new Error(`Input came after the step before was judged: ${JSON.stringify(events)}`);
}
