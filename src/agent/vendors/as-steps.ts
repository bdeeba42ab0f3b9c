import type { AnyStep } from '../../protocol/operations/agent.js';
import { AnthropicInput, ComputerCall, ToolUse } from '../../protocol/operations/agent-computer.js';

type Fields = Record<string, unknown>;

export function stepOfAnthropic({ action, text }: AnthropicInput): AnyStep {
  // In every action but `type`, the text names keys.
  return { do: action, [action === 'type' ? 'text' : 'keys']: text };
}

export function stepOfOpenAi(action: NonNullable<ComputerCall['action']>): AnyStep {
  return {
    do: action.type,
    text: 'text' in action ? action.text : undefined,
    keys: 'keys' in action && action.keys?.length ? action.keys : undefined,
  };
}

function anthropicSteps(block: unknown): AnyStep[] {
  const use = ToolUse.safeParse(block).data;
  const named = use?.toolset_name ? { action: use.name } : {};
  const input = use && AnthropicInput.safeParse({ ...(use.input as object), ...named }).data;
  return input ? [stepOfAnthropic(input)] : [];
}

/** A vendor's call, as steps of ours. Its body is checked only loosely, so nothing is taken that no schema has passed. */
export function vendorSteps(body: Fields): AnyStep[] {
  const call = ComputerCall.safeParse(body).data;
  if (!call) return (body.type === 'tool_use' ? [body] : ((body.content ?? []) as unknown[])).flatMap(anthropicSteps);
  return (call.actions ?? (call.action ? [call.action] : [])).map(stepOfOpenAi);
}
