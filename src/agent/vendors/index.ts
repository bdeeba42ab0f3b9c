import { invalidArgument } from '../../protocol/errors.js';
import type { InputOf } from '../../protocol/index.js';
import { parseInput } from '../../protocol/operation.js';
import { ComputerCall, ToolUse } from '../../protocol/operations/agent-computer.js';
import type { AgentContext } from '../context.js';
import { isForComputer, runToolUses } from './anthropic.js';
import { VendorDriver } from './driver.js';
import { runComputerCall } from './openai.js';

/** Runs a vendor's call, and answers in that vendor's format. */
export async function runVendorCall(body: InputOf<'computer'>, context: AgentContext): Promise<unknown> {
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
