/** How a pod's server lets `cp` reach its home. Files are streamed, which the API's JSON operations cannot do. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { sendJson } from '../../http/reply.js';
import { ScreenControlError } from '../../protocol/errors.js';
import type { Home } from '../types.js';

export const HOME_PREFIX = '/home/';

/** The caller has been checked. */
export async function serveHome(home: Home, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://sandbox');
  const path = searchParams.get('path') ?? '';
  const mode = Number(searchParams.get('mode') ?? 0o666);
  switch (`${request.method} ${pathname.slice(HOME_PREFIX.length)}`) {
    case 'GET list':
      return sendJson(response, 200, { ok: true, entries: await home.list(path, searchParams.get('deep') === 'true') });
    case 'GET file': {
      const contents = await home.read(path);
      return pipeline(contents, response.writeHead(200, { 'Content-Type': 'application/octet-stream' }));
    }
    case 'PUT file':
      await home.write(path, request, mode);
      return sendJson(response, 200, { ok: true });
    case 'PUT folder':
      await home.makeFolder(path, mode);
      return sendJson(response, 200, { ok: true });
    default:
      throw new ScreenControlError('NOT_FOUND', 'There is no such route.');
  }
}
