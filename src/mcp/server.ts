import {
  type CallToolResult,
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import { operationsOf, requestSchema } from '../api/schemas.js';
import { toScreenControlError } from '../protocol/errors.js';
import { withoutFiller } from '../protocol/filler.js';
import { pickOperation, ROUTES } from '../protocol/index.js';
import { VERSION } from '../util/version.js';
import { flatSchema } from './flat-schema.js';
import type { Base64, StandIns } from './stand-ins.js';
import { asText, type Fields, type Invoke, type Tool, type ToolSet } from './tool.js';
import { TOOLS } from './tool-sets.js';

/** No output schema and no structured content: clients that see either drop the text and the images. */
function listing({ name, description, effect, route, routeWithoutArguments, action, fields = {} }: Tool): ListedTool {
  const routes = routeWithoutArguments ? [route, routeWithoutArguments] : [route];
  const operations = routes.flatMap(operationsOf).filter((each) => !action || each.action === action);
  return {
    name,
    description,
    inputSchema: flatSchema(operations.map(requestSchema), fields) as ListedTool['inputSchema'],
    annotations: {
      readOnlyHint: effect === 'read',
      destructiveHint: effect === 'input',
      idempotentHint: effect !== 'input',
      openWorldHint: effect === 'input',
    },
  };
}

const listings: Partial<Record<ToolSet, ListedTool[]>> = {};

/** Derived at the first request for it, and not at each start or each request. */
function listingsOf(toolSet: ToolSet): ListedTool[] {
  listings[toolSet] ??= TOOLS[toolSet].tools.map(listing);
  return listings[toolSet];
}

/** The original's routes take an empty value as it stands, so for their tools the filler goes here. */
function meantArguments({ route, action }: Tool, args: Fields): Fields {
  const operation = pickOperation(route, action ?? args.action);
  if (!operation || operation.takesFiller) return args;
  const shapes = ROUTES.get(route)?.map(({ input }) => input.shape);
  return withoutFiller(args, operation.input.shape, shapes);
}

const isEmpty = (value: unknown): boolean => !value || value === '{}' || JSON.stringify(value) === '{}';

async function call(tool: Tool, args: Fields, invoke: Invoke, signal: AbortSignal): Promise<CallToolResult> {
  try {
    const meant = meantArguments(tool, args);
    const fields = { ...(tool.request?.(meant) ?? meant), ...(tool.action && { action: tool.action }) };
    const bareRoute = Object.values(fields).every(isEmpty) && tool.routeWithoutArguments;
    const reply = await invoke(bareRoute || tool.route, bareRoute ? {} : fields, signal);
    return { content: (tool.present ?? asText)(reply) };
  } catch (cause) {
    // Clients keep only the text of an error, so the code and the next step are in it.
    const error = toScreenControlError(cause);
    const body = { ...error.toBody(), http_status: error.status };
    return { isError: true, content: tool.presentError?.(body) ?? asText(body) };
  }
}

/** Holds no state: over HTTP there is one for each request. Its messages must be written through `standIns`. */
export function createMcpServer(toolSet: ToolSet, invoke: Invoke, standIns: StandIns): Server {
  const { tools, instructions } = TOOLS[toolSet];
  const invokeWithStandIn: Invoke = async (route, fields, signal) => {
    const reply = await invoke(route, fields, signal);
    // A cancelled call is never answered, so its picture would be kept for ever.
    signal.throwIfAborted();
    return reply.b64 ? { ...reply, b64: standIns.of(reply.b64 as Base64) } : reply;
  };
  const server = new Server(
    { name: 'screen-control', version: VERSION },
    { capabilities: { tools: {} }, instructions },
  );
  server.setRequestHandler('tools/list', () => ({ tools: listingsOf(toolSet) }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (tool) return call(tool, params.arguments ?? {}, invokeWithStandIn, mcpReq.signal);
    const names = tools.map(({ name }) => name).join(', ');
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool. The tools are: ${names}.`);
  });
  return server;
}
