/** Whether a request comes from this computer, and from its own user. */
import type { IncomingMessage } from 'node:http';
import type { Host } from '../platform/host.js';
import { ScreenControlError } from '../protocol/errors.js';
import { header, isLoopbackAddress, isLoopbackHost } from './headers.js';

const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|cf-.*|true-client-ip|x-original-.*)$/;

/** A page whose own name has been pointed at 127.0.0.1 still sends that name. */
export function checkHost(request: IncomingMessage, boundToLoopback: boolean): void {
  if (!boundToLoopback || isLoopbackHost(header(request, 'host'))) return;
  throw new ScreenControlError('MISDIRECTED_REQUEST', 'This server answers only to 127.0.0.1, localhost and ::1.', {
    remediation: 'Use one of those in the URL. A remote agent connects to the MCP port instead.',
  });
}

/** Whoever gets the token controls the desktop, so it goes only to the user whose desktop it is. */
export async function checkTokenPeer(request: IncomingMessage, host: Host, boundToLoopback: boolean): Promise<void> {
  const { localAddress = '', localPort = 0, remoteAddress = '', remotePort = 0 } = request.socket;
  const isDirect = !Object.keys(request.headers).some((name) => PROXY_HEADER.test(name));
  if (header(request, 'sec-fetch-mode') === 'navigate') {
    throw new ScreenControlError('FORBIDDEN', 'The token is not shown in a browser, where an agent could read it.', {
      remediation: 'Run `screen-control token`.',
    });
  }
  const isLocal = boundToLoopback && isDirect && isLoopbackAddress(remoteAddress);
  if (isLocal && (await host.peerIsSameUser({ localAddress, localPort, remoteAddress, remotePort }))) return;
  throw new ScreenControlError('FORBIDDEN', "The token is given only to this computer's own user, over loopback.", {
    remediation: 'Run `screen-control token` as the user who started the server.',
  });
}
