import type { IncomingMessage } from 'node:http';
import { isIPv4 } from 'node:net';

export function header(request: IncomingMessage, name: string): string | undefined {
  const value = request.headers[name];
  return (Array.isArray(value) ? value[0] : value)?.trim() || undefined;
}

export function presentedSecret(request: IncomingMessage): string | undefined {
  return header(request, 'x-auth-token') ?? /^bearer\s+(\S+)$/i.exec(header(request, 'authorization') ?? '')?.[1];
}

export function isTakeover(request: IncomingMessage): boolean {
  return header(request, 'x-takeover') === '1';
}

export function isLoopbackAddress(address: string | undefined = ''): boolean {
  const plain = address.replace(/^::ffff:/i, '');
  return plain === '::1' || (isIPv4(plain) && plain.startsWith('127.'));
}

/** Takes a Host header's value, with or without a port. */
export function isLoopbackHost(host: string | undefined = ''): boolean {
  const name = /^\[(.+)\](:\d*)?$/.exec(host)?.[1] ?? (host === '::1' ? host : host.replace(/:\d*$/, ''));
  return name.toLowerCase() === 'localhost' || isLoopbackAddress(name);
}
