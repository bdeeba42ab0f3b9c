import { expect, test } from 'vitest';
import { ExtraCharacters } from '../../../src/platform/wayland/wlroots/extra-characters.js';
import { MAX_EXTRAS } from '../../../src/platform/wayland/wlroots/keymap.js';

const characters = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => String.fromCodePoint(0x4e00 + index));

function afterTyping(typed: string[]): ExtraCharacters {
  const extras = new ExtraCharacters();
  extras.add(typed);
  for (const [time, character] of typed.entries()) extras.noteUse(character, time);
  return extras;
}

test('a new character takes a free place, and else the one that has been unused for longest', () => {
  const typed = characters(MAX_EXTRAS - 1);
  const extras = afterTyping(typed);
  extras.add(['é', 'ü', typed[0] as string]);
  expect(extras.characters).toEqual([...typed.with(1, 'ü'), 'é']);
});

test('a full keymap has room again only once its keys must have been read', () => {
  const typed = characters(MAX_EXTRAS);
  const extras = afterTyping(typed);
  expect([extras.haveRoomFor(typed, 100), extras.haveRoomFor(['é'], 100)]).toEqual([true, false]);
  expect(extras.haveRoomFor(['é'], 60_000)).toBe(true);
  expect(extras.haveRoomFor([...typed, 'é'], 60_000)).toBe(false);
});
