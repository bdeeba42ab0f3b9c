/** Fetching a selection from the program that owns it. X itself stores none. */
import { ScreenControlError } from '../../../protocol/errors.js';
import { Mutex } from '../../../util/async.js';
import { readU32s } from '../wire/bytes.js';
import { perConnection, type XConnection } from '../wire/connection.js';
import type { Property } from '../wire/library.js';
import { createHiddenWindow, decodeText, serverTime } from '../wire/properties.js';

const ANSWER_MS = 3000;
const MOST_BYTES = 64 * 1024 * 1024;
const NEW_VALUE = 0;
/** Answers arrive in several properties by turns, so that a late one is not taken for the next. */
const INBOXES = 16;
/** Targets that are questions or commands, and hold none of the contents. */
const NOT_CONTENTS = [
  'TARGETS',
  'MULTIPLE',
  'TIMESTAMP',
  'SAVE_TARGETS',
  'DELETE',
  'INSERT_SELECTION',
  'INSERT_PROPERTY',
];

/** The best first. */
export const TEXT_TARGETS = ['UTF8_STRING', 'text/plain;charset=utf-8', 'STRING', 'TEXT', 'text/plain'];

export type Value = Pick<Property, 'type' | 'format' | 'data'>;
/** Each form in which a selection is offered, by the atom of its target. */
export type Contents = Map<number, Value>;

const inbox = perConnection(async (x) => ({ window: await createHiddenWindow(x), turns: new Mutex(), uses: 0 }));

function ownerSilent(): ScreenControlError {
  return new ScreenControlError('OPERATION_FAILED', 'The program that holds the clipboard is not answering.', {
    remediation: 'Retry when it responds, or put other text on the clipboard.',
  });
}

function checkSize(bytes: number): void {
  if (bytes <= MOST_BYTES) return;
  throw new ScreenControlError('OPERATION_FAILED', `The clipboard holds more than ${MOST_BYTES >> 20} MiB.`, {
    remediation: 'Put something smaller on it, or type with method "keys".',
    forPerson: 'Put something smaller on it.',
  });
}

/** Large values come in pieces. Deleting one asks for the next, and an empty one ends them. */
async function receive(x: XConnection, window: number, property: number, signal: AbortSignal): Promise<Value> {
  const get = (remove: boolean, words: number) => x.call('GetProperty', Number(remove), window, property, 0, 0, words);
  const peek = async (): Promise<Property> => {
    const value = await get(false, MOST_BYTES / 4);
    checkSize(value.data.length + value.bytesAfter);
    return value;
  };
  const remove = (): Promise<void> => x.call('DeleteProperty', window, property);

  let piece = await peek();
  const pieces: Buffer[] = [];
  if (piece.type !== (await x.atom('INCR'))) pieces.push(piece.data);
  else {
    for (let bytes = 0; pieces.length === 0 || piece.data.length > 0; bytes += piece.data.length) {
      checkSize(bytes);
      const arrived = await x.expect(
        'PropertyNotify',
        ({ wid, atom, state }) => wid === window && atom === property && state === NEW_VALUE,
        { cause: remove, timeoutMs: ANSWER_MS, signal },
      );
      if (!arrived) throw ownerSilent();
      piece = await peek();
      pieces.push(piece.data);
    }
  }
  await remove();
  return { type: piece.type, format: piece.format, data: Buffer.concat(pieces) };
}

/** Undefined if there is no owner, or it does not offer this target. */
export async function convert(
  x: XConnection,
  selection: number,
  target: number,
  signal: AbortSignal,
): Promise<Value | undefined> {
  const box = await inbox(x);
  return box.turns.run(async () => {
    const [property, time] = await Promise.all([
      x.atom(`_SCREEN_CONTROL_INBOX_${box.uses++ % INBOXES}`),
      serverTime(x),
    ]);
    const answer = await x.expect(
      'SelectionNotify',
      (event) =>
        event.requestor === box.window &&
        (event.property === property || (event.property === 0 && event.target === target)),
      {
        cause: () => x.call('ConvertSelection', box.window, selection, target, property, time),
        timeoutMs: ANSWER_MS,
        signal,
      },
    );
    if (!answer) throw ownerSilent();
    const value = answer.property === 0 ? undefined : await receive(x, box.window, property, signal);
    return value?.type ? value : undefined;
  });
}

export async function offeredTargets(x: XConnection, selection: number, signal: AbortSignal): Promise<number[]> {
  const listed = await convert(x, selection, await x.atom('TARGETS'), signal);
  return listed ? readU32s(listed.data) : Promise.all(TEXT_TARGETS.map((name) => x.atom(name)));
}

/** Asks only for what is offered, as some owners answer any request with whatever they hold, even a picture. */
export async function readText(x: XConnection, selection: number, signal: AbortSignal): Promise<string> {
  const offered = await offeredTargets(x, selection, signal);
  for (const name of TEXT_TARGETS) {
    const target = await x.atom(name);
    const value = offered.includes(target) ? await convert(x, selection, target, signal) : undefined;
    if (value) return decodeText(value.data).replace(/\0$/, '');
  }
  return '';
}

/** Everything that the selection offers, so that it can be offered again. */
export async function readContents(x: XConnection, selection: number, signal: AbortSignal): Promise<Contents> {
  const skipped = await Promise.all(NOT_CONTENTS.map((name) => x.atom(name)));
  const contents: Contents = new Map();
  let bytes = 0;
  for (const target of new Set(await offeredTargets(x, selection, signal))) {
    const value = target === 0 || skipped.includes(target) ? undefined : await convert(x, selection, target, signal);
    if (!value) continue;
    bytes += value.data.length;
    checkSize(bytes);
    contents.set(target, value);
  }
  return contents;
}
