import { ScreenControlError } from '../../protocol/errors.js';
import { abortable } from '../../util/async.js';
import type { Keyboard, Typist } from '../types.js';
import { notResponding } from './errors.js';

/** A keyboard less its constants, which are the same on every compositor. */
export type KeyboardDevice = Required<Omit<Keyboard, 'paceMs' | 'pasteFrom'>>;

export function wouldBeLost(why: string): ScreenControlError {
  return new ScreenControlError('INPUT_FAILED', `The text cannot be typed with keys: ${why}.`, {
    remediation: 'Use method "paste", or "auto" with no interval.',
    forPerson: 'Leave out the characters that the keyboard layout lacks.',
  });
}

/** A compositor disconnects a program whose input piles up, which ends it with its work unsaved. */
export function stoppingIfFrozen(typist: Typist, isFrozen: () => Promise<boolean>): Typist {
  return {
    async write(characters, signal) {
      if (await abortable(isFrozen(), signal)) throw notResponding();
      await typist.write(characters, signal);
    },
    finish: () => typist.finish(),
  };
}
