import type { Backend, Desktops } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';
import { poll } from '../util/async.js';
import type { DesktopContext } from './context.js';

const EFFECT_MS = 4000;

function unanswered(what: string): ScreenControlError {
  return new ScreenControlError('DESKTOPS_UNAVAILABLE', `The system did not ${what}.`, {
    remediation: 'List the desktops to see their state.',
    forPerson: 'Check the desktops in the Windows panel.',
  });
}

/** The contract has 503 here, where another absent device is 501. */
export function desktopsOf({ desktops, name }: Backend): Desktops {
  if (desktops) return desktops;
  throw new ScreenControlError('DESKTOPS_UNAVAILABLE', `Virtual desktops cannot be controlled here (${name}).`, {
    remediation: 'GET /api/capabilities or `screen-control doctor` says why, and what works here.',
    forPerson: '`screen-control doctor` says why, and what works here.',
  });
}

export async function switchDesktop({ backend, signal }: DesktopContext, number: number): Promise<void> {
  const desktops = desktopsOf(backend);
  const all = await desktops.list();
  if (!all.some((each) => each.number === number)) {
    throw new ScreenControlError('NOT_FOUND', `number: there is no desktop ${number}.`, {
      remediation: `Use 1 to ${all.length}, or create one.`,
    });
  }
  await desktops.switchTo(number, signal);
  const hasArrived = async (): Promise<boolean> =>
    (await desktops.list()).some((each) => each.current && each.number === number);
  if (!(await poll(hasArrived, { timeoutMs: EFFECT_MS, signal }))) throw unanswered(`switch to desktop ${number}`);
}

/** Gives the new desktop's number. */
export async function createDesktop({ backend, signal }: DesktopContext): Promise<number> {
  const desktops = desktopsOf(backend);
  const count = (await desktops.list()).length;
  await desktops.create(signal);
  const created = await poll(async () => (await desktops.list())[count], { timeoutMs: EFFECT_MS, signal });
  if (created) return created.number;
  throw unanswered('add a desktop');
}
