import type { Capabilities } from '../platform/types.js';
import type { Check } from './check.js';

/** The ways in which the person can stop an agent here. */
export function stoppingChecks(limits: Capabilities['limits']): Check[] {
  const ways = [
    !limits.pause_hotkey && 'Ctrl+Alt+Shift+P',
    !limits.failsafe && 'the pointer in the top-left corner',
    '`screen-control pause`',
    'Stop on the web page',
  ].filter(Boolean);
  const pause: Check = {
    name: 'pause',
    status: limits.pause_hotkey ? 'limited' : 'ok',
    detail: ways.join(', or '),
    fix: limits.pause_hotkey && `Ctrl+Alt+Shift+P does not work. ${limits.pause_hotkey}`,
  };
  return limits.yield ? [pause, { name: 'yield', status: 'limited', detail: limits.yield }] : [pause];
}
