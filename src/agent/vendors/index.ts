import { type Context, Media } from '../../api/handler.js';
import { invalidArgument } from '../../protocol/errors.js';
import type { InputOf } from '../../protocol/index.js';
import { parseInput } from '../../protocol/operation.js';
import { ComputerCall, ToolUse } from '../../protocol/operations/agent-computer.js';
import { isForComputer, runToolUses } from './anthropic.js';
import { VendorDriver } from './driver.js';
import { runComputerCall } from './openai.js';

async function answer(body: InputOf<'computer'>, context: Context): Promise<unknown> {
  if (body.type === 'computer_call')
    return runComputerCall(parseInput(ComputerCall, body), await VendorDriver.open(context));

  const isSingle = body.type === 'tool_use';
  if (!isSingle && !body.content) {
    throw invalidArgument('type', 'must be tool_use or computer_call', "Send the vendor's call as it came.");
  }
  // A message also holds the model's words, and calls of the caller's other tools.
  const blocks = (isSingle ? [body] : (body.content ?? []))
    .filter(({ type }) => type === 'tool_use')
    .map((block) => parseInput(ToolUse, block))
    .filter(isForComputer);
  if (isSingle && blocks.length === 0) throw invalidArgument('name', 'is not a call of the computer tool');
  const { results, failure } = await runToolUses(blocks, await VendorDriver.open(context));
  if (context.trace) context.trace.failure = failure;
  return isSingle ? results[0] : results;
}

/** The reply goes to the vendor as it is, and vendors refuse fields that they do not know, such as `ok`. */
export async function computer(body: InputOf<'computer'>, context: Context): Promise<Media> {
  return new Media('application/json', Buffer.from(JSON.stringify(await answer(body, context))));
}
