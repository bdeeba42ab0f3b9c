/** Makes a routine of steps that a caller has written, whose refs and handles are looked up as they are now. */
import { listWindows } from '../../desktop/find-window.js';
import type { WindowInfo } from '../../platform/types.js';
import type { AnyStep } from '../../protocol/routine.js';
import { nameOf } from '../act/find.js';
import { validateRef } from '../act/target.js';
import { mistakeInStep } from '../act/validate.js';
import type { AgentContext } from '../context.js';
import { isInSameRow } from '../see/row-data.js';
import { readView } from '../see/view.js';
import type { View } from '../see/view-types.js';
import { BLANKABLE, mapTexts, templateOf } from './blanks.js';
import { durableStep, type Sightings } from './durable-step.js';
import { parseSample } from './format.js';
import { type Draft, emptyDraft, NOT_SAVED } from './join.js';
import { usesBatchWindow } from './notes.js';
import { lastingTitle } from './titles.js';

export const titleOf = ({ title }: WindowInfo): string => templateOf([lastingTitle([title])]);

class GivenSteps {
  readonly draft = emptyDraft();
  private readonly views = new Map<string, View>();

  constructor(
    private readonly context: AgentContext,
    private readonly windows: WindowInfo[],
    private current: WindowInfo | undefined,
  ) {}

  async add(given: AnyStep): Promise<void> {
    const sample = parseSample(given);
    const found: Sightings['found'] = new Map();
    for (const ref of [sample.ref, sample.to_ref]) if (typeof ref === 'string') await this.lookUp(ref, found);
    const window = found.get(nameOf({ ref: sample.ref as string }))?.view.window;
    if (window && window.id !== this.current?.id) this.goTo(window);
    if (!usesBatchWindow(sample)) this.current = this.windows.find(({ id }) => id === sample.hwnd);
    // Its own texts are as a routine has them already. Those that replace its refs are plain.
    const own = BLANKABLE.filter((field) => sample[field] !== undefined && given[field] != null);
    const durable = mapTexts(durableStep(sample, { found, windows: this.windows }), (text) => templateOf([text]));
    this.draft.steps.push({ ...durable, ...Object.fromEntries(own.map((field) => [field, given[field]])) });
    if (given.replace === false) Object.assign(this.draft.steps.at(-1) as AnyStep, { replace: false });
  }

  private goTo(window: WindowInfo): void {
    const { draft } = this;
    if (!this.current && draft.title === undefined && draft.steps.every((step) => usesBatchWindow(parseSample(step)))) {
      draft.title = titleOf(window);
    } else draft.steps.push({ do: 'focus', title: titleOf(window) });
    this.current = window;
  }

  private async lookUp(ref: string, found: Sightings['found']): Promise<void> {
    const { context } = this;
    validateRef(context, ref);
    const target = context.refs.find(ref);
    const window = this.windows.find(({ id }) => id === target?.hwnd);
    if (!target || (!window && target.hwnd !== undefined)) return;
    const depth = target.byOcr ? 'thorough' : 'tree';
    const key = `${target.hwnd} ${depth}`;
    const view = this.views.get(key) ?? (await readView(context, window, depth));
    this.views.set(key, view);
    const element = view.elements.find(({ id }) => id === target.id);
    if (element && (!target.row || isInSameRow(element, target.row))) found.set(nameOf({ ref }), { element, view });
  }
}

export async function draftOfSteps(
  steps: readonly AnyStep[],
  context: AgentContext,
  start?: WindowInfo,
): Promise<Draft> {
  const given = new GivenSteps(context, await listWindows(context), start);
  for (const [index, step] of steps.entries()) {
    await given.add(step).catch((cause: unknown) => {
      throw mistakeInStep(index, cause, NOT_SAVED);
    });
  }
  return given.draft;
}
