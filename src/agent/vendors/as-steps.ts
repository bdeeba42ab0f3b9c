type Fields = Record<string, unknown>;

import { AnthropicInput, ComputerCall, ToolUse } from '../../protocol/operations/agent-computer.js';

function anthropicStep(block: unknown): Fields[] {
  const use = ToolUse.safeParse(block).data;
  const named = use?.toolset_name ? { action: use.name } : {};
  const input = use && AnthropicInput.safeParse({ ...(use.input as object), ...named }).data;
  if (!input) return [];
  // In every action but `type`, the text names keys.
  return [{ do: input.action, [input.action === 'type' ? 'text' : 'keys']: input.text }];
}

/** A vendor's call, as steps of ours. Its body is checked only loosely, so nothing is taken that no schema has passed. */
export function vendorSteps(body: Fields): Fields[] {
  const call = ComputerCall.safeParse(body).data;
  if (!call) return (body.type === 'tool_use' ? [body] : ((body.content ?? []) as unknown[])).flatMap(anthropicStep);
  return (call.actions ?? (call.action ? [call.action] : [])).map((action) => ({
    do: action.type,
    text: 'text' in action ? action.text : undefined,
    keys: 'keys' in action && action.keys?.length ? action.keys : undefined,
  }));
}
