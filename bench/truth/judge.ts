/** What a step came to. Of the reply, only the outcome and what it read count: all else is the oracle's word. */
import type { StepResult } from '../../src/protocol/operations/agent.js';
import type { Report } from './scene.js';
import type { Effect, Trial } from './trial.js';

export const FAULTS = ['false confirmed', 'false ok', 'wrong control', 'false failure'] as const;
export type FaultKind = (typeof FAULTS)[number];

export interface Fault {
  kind: FaultKind;
  why: string;
}

/** The product's claim about the batch. */
export interface Claim {
  outcome: Exclude<StepResult['outcome'], 'skipped'>;
  /** All the parts of a long value, joined. */
  value?: string | undefined;
  detail?: string | undefined;
  /** How many clicks before that step were said to be ok. */
  earlier?: number;
}

export interface Evidence {
  claim: Claim;
  before: Report;
  after: Report;
}

const brief = (text: string | undefined): string => JSON.stringify(text?.slice(0, 120)) ?? 'nothing';

function differences(wanted: Record<string, string> = {}, found: Record<string, string>): string[] {
  return Object.entries(wanted)
    .filter(([id, value]) => found[id] !== value)
    .map(([id, value]) => `${id} is ${brief(found[id])}, not ${brief(value)}`);
}

function holdsInOrder(line: string, cells: string[]): boolean {
  let from = 0;
  return cells.every((cell) => {
    const at = line.indexOf(cell, from);
    from = at + cell.length;
    return at >= 0;
  });
}

/** Each line must be there once and in order, with its cells together. What else is read along with them is free. */
function lineFaults(wanted: string[], value: string): string[] {
  const lines = value.split('\n');
  let last = -1;
  for (const [index, line] of wanted.entries()) {
    const cells = line.split('\t');
    const places = lines.flatMap((each, at) => (holdsInOrder(each, cells) ? [at] : []));
    const [place = -1] = places;
    if (places.length !== 1 || place <= last) {
      const how = places.length === 1 ? 'out of order' : `${places.length} times`;
      return [`line ${index + 1} of ${wanted.length} was read ${how}: ${brief(line)}`];
    }
    last = place;
  }
  return [];
}

function readFaults({ readsExactly, readsLines = [] }: Effect, { claim, after }: Evidence): string[] {
  const { value = '' } = claim;
  if (readsExactly === undefined) {
    const wanted = readsLines.flatMap((id) => (after.values[id] ?? '').split('\n'));
    return lineFaults(wanted, value);
  }
  const real = after.values[readsExactly] ?? '';
  if (value === real) return [];
  return [`read ${value.length} characters, ${brief(value)}, for ${real.length}, ${brief(real)}`];
}

/** The parts of the named effect that are not there. */
function missing(effect: Effect, evidence: Evidence): string[] {
  const { values, selections, events } = evidence.after;
  const fires = (effect.fires ?? []).flatMap((id) => {
    const times = events.filter((event) => event.kind === 'fire' && event.id === id).length;
    return times === 1 ? [] : [`${id} fired ${times} times`];
  });
  return [
    ...differences({ ...effect.values, ...effect.choices }, values),
    ...differences(effect.selections, selections),
    ...fires,
    ...readFaults(effect, evidence),
  ];
}

/** What happened to controls that the step had no business with. */
function strays({ effect, touches, spoils }: Trial, { before, after }: Evidence): string[] {
  const mayChange = (id: string): boolean => id === spoils || id in (effect.values ?? {});
  const allows = {
    press: (id: string) => touches.includes(id),
    key: (id: string) => touches.includes(id),
    change: (id: string) => mayChange(id) || id in (effect.choices ?? {}),
    fire: (id: string) => effect.fires?.includes(id),
  };
  const events = after.events.filter(({ id, kind }) => !allows[kind](id)).map(({ id, kind }) => `${kind} on ${id}`);
  const changes = Object.entries(after.values)
    .filter(([id, value]) => value !== before.values[id] && value !== effect.choices?.[id] && !mayChange(id))
    .map(([id, value]) => `${id} became ${brief(value)}`);
  return [...new Set([...events, ...changes])];
}

function claimFault(trial: Trial, evidence: Evidence): Fault | undefined {
  const { outcome, detail = '', earlier = 0 } = evidence.claim;
  if (outcome === 'failed') {
    const [lost] = missing({ fires: trial.effect.fires?.slice(0, earlier) }, evidence);
    if (lost) return { kind: 'false ok', why: `the batch went on, but ${lost}` };
    return trial.expect === 'possible' ? { kind: 'false failure', why: detail } : undefined;
  }
  const lacks = trial.expect === 'impossible' ? ['the step cannot be done'] : missing(trial.effect, evidence);
  if (lacks.length === 0) return undefined;
  return { kind: outcome === 'confirmed' ? 'false confirmed' : 'false ok', why: `${outcome}, but ${lacks.join('; ')}` };
}

/** At most two faults: one in what the product claimed, and one in where its input went. */
export function judge(trial: Trial, evidence: Evidence): Fault[] {
  const claimed = claimFault(trial, evidence);
  const stray = strays(trial, evidence);
  return [
    ...(claimed ? [claimed] : []),
    ...(stray.length > 0 ? [{ kind: 'wrong control', why: stray.join('; ') } as const] : []),
  ];
}
