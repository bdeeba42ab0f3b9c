/** Says what a request asked for, from listed fields only, so that a new field cannot bring text into the log. */

import { recordOf } from '../../agent/act/all-steps.js';
import type { AuditForm } from '../../agent/act/step-record.js';
import { vendorSteps } from '../../agent/vendors/as-steps.js';
import { displayName, modifierOf, parseChord } from '../../input/key-names.js';
import { isCharacter, type Key, POSITIONAL_KEYS } from '../../platform/keys.js';
import type { AnyStep, StepResult } from '../../protocol/operations/agent.js';
import type { RequestEnd } from './request-end.js';

export type Fields = Record<string, unknown>;

/** The detail of a routine that was only shown, and not saved. */
export const PREVIEW = 'a preview';

const LONGEST_DETAIL = 2000;
export type Forms = Record<string, AuditForm | undefined>;

/** For requests and vendors' actions. A step has its own, in its record. */
export const REQUEST_FORMS: Forms = {
  text: 'length',
  key: 'keys',
  keys: 'keys',
  url: 'site',
  file: 'presence',
  ...Object.fromEntries(
    'button clicks notches direction method mode pid number app access scopes expires_in_hours'
      .split(' ')
      .map((name) => [name, 'value']),
  ),
};
/** Defaults, which are not worth a mention. */
const USUAL: Fields = { button: 'left', clicks: 1, method: 'auto', mode: 'auto' };

const isPrintable = (key: Key): boolean =>
  isCharacter(key) || POSITIONAL_KEYS.includes(key) || /^(Space$|Numpad(?!Enter))/.test(key);

/** A password can be typed key by key, also with Shift, AltGr or Option. Only Ctrl or Win alone makes a shortcut. */
function describeKeys(names: string | string[]): string {
  try {
    const keys = parseChord(names);
    const modifiers = keys.map(modifierOf);
    const isCommand = modifiers.includes('win') || (modifiers.includes('ctrl') && !modifiers.includes('alt'));
    const isShortcut = isCommand && keys.filter(isPrintable).length === 1;
    if (isShortcut || !keys.some(isPrintable)) return keys.map(displayName).join('+');
    return characters(keys.filter(isPrintable).length);
  } catch {
    return 'an unknown key';
  }
}

export function characters(count: number): string {
  return `${count} character${count === 1 ? '' : 's'}`;
}

/** The path and the query can hold anything, such as a search or a sign-in link. */
function siteOf(url: string): string {
  if (!URL.canParse(url)) return 'an address';
  const { protocol, host } = new URL(url);
  return /^https?:$/.test(protocol) ? `${protocol}//${host}` : protocol;
}

const DESCRIBERS: Record<AuditForm, (name: string, value: unknown) => string> = {
  length: (_name, value) => characters([...String(value)].length),
  keys: (_name, value) => describeKeys(value as string | string[]),
  site: (_name, value) => siteOf(String(value)),
  presence: (name) => `a ${name}`,
  value: (name, value) => `${name} ${String(value).slice(0, 64)}`,
};

export function partsOf(fields: Fields, forms: Forms): string[] {
  return Object.entries(forms).flatMap(([name, form]) => {
    const value = fields[name];
    return form && value !== undefined && value !== USUAL[name] ? [DESCRIBERS[form](name, value)] : [];
  });
}

function describeStep(step: Fields, forms: Forms, outcome?: string): string {
  const parts = [...partsOf(step, forms), ...(outcome ? [outcome] : [])].join(', ');
  return parts ? `${step.do} (${parts})` : String(step.do);
}

const joined = (parts: string[]): string => parts.join(', ').slice(0, LONGEST_DETAIL);

/** `input` has passed its schema. A batch is told by its steps, and by how each of them ended. */
export function describeInput(input: Fields, results?: StepResult[]): string {
  const steps = input.steps as AnyStep[] | undefined;
  if (!steps) return joined(partsOf(input, REQUEST_FORMS));
  const told = steps.map((step, index) => describeStep(step, recordOf(step).audit, results?.[index]?.outcome));
  return joined(input.background ? ['in the background', ...told] : told);
}

/** Of a routine, only its name is told: its values are typed text. */
export function routineOf({ operation, input }: RequestEnd): { routine?: string } {
  const isNamed = ['saveRoutine', 'routine', 'removeRoutine'].includes(operation?.name ?? '');
  const name = isNamed ? input?.name : operation?.name === 'act' && (input?.routine as Fields | undefined)?.name;
  return typeof name === 'string' ? { routine: name.slice(0, 64) } : {};
}

export function describeVendorCall(body: Fields): string {
  return joined(vendorSteps(body).map((step) => describeStep(step, REQUEST_FORMS)));
}
