import { buffer } from 'node:stream/consumers';
import type { Endpoint, Fields } from '../client/request.js';
import { invalidArgument, messageOf } from '../protocol/errors.js';
import { connect } from './connect.js';
import { readGivenFile, textOf } from './given-file.js';
import { interruptible } from './interruption.js';
import { type Ending, sendBatch } from './send-batch.js';
import { type ReplyFlags, showFailure, showingFailure, showReply } from './show-reply.js';

export interface WindowFlags extends ReplyFlags {
  title?: string;
  hwnd?: string;
  background?: boolean;
}

export interface ActFlags extends WindowFlags {
  file?: string;
  reply?: string;
}

const EXAMPLE = `screen-control act '[{"do":"click","label":"Save"}]'`;

async function stepsText(given: string | undefined, file: string | undefined): Promise<string> {
  if (file !== undefined && given !== undefined) throw invalidArgument('--file', 'cannot go with steps');
  if (file !== undefined) return textOf(await readGivenFile(file), file);
  if (given !== undefined && given !== '-') return given;
  const text = process.stdin.isTTY && given === undefined ? '' : textOf(await buffer(process.stdin), 'standard input');
  if (text.trim()) return text;
  throw invalidArgument('steps', 'none were given', `Give JSON as an argument or on standard input: ${EXAMPLE}`);
}

/** A list of steps, one step, or a whole request. */
function parseRequest(text: string): Fields {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const advice = text.includes('"')
      ? `Write them as in: ${EXAMPLE}`
      : 'The shell may have removed the double quotes. Send the steps on standard input, or use --file.';
    throw invalidArgument('steps', `are not JSON (${messageOf(error)})`, advice);
  }
  if (Array.isArray(value)) return { steps: value };
  const isRequest = typeof value === 'object' && value !== null && ('steps' in value || 'routine' in value);
  return isRequest ? (value as Fields) : { steps: [value] };
}

/** Only those that were given, so that they can be laid over a request. */
export function windowFields({ title, hwnd, background }: WindowFlags): Fields {
  return Object.fromEntries(Object.entries({ title, hwnd, background }).filter(([, value]) => value !== undefined));
}

export function sendAndShow(endpoint: Endpoint, request: Fields, flags: ReplyFlags): Promise<Ending> {
  return interruptible(async (signal) => {
    const ending = await sendBatch(endpoint, request, signal);
    await (ending.error ? showFailure(ending.error, flags) : showReply(ending.reply, flags));
    return ending;
  });
}

export function act(steps: string | undefined, flags: ActFlags): Promise<void> {
  return showingFailure(flags, async () => {
    const request = parseRequest(await stepsText(steps, flags.file));
    const fields = { ...request, ...windowFields(flags), ...(flags.reply && { reply: flags.reply }) };
    await sendAndShow(await connect(flags), fields, flags);
  });
}
