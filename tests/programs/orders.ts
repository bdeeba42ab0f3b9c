/** The Qt form of `orders.py`, and what it has stored. */
import { fileURLToPath } from 'node:url';
import { readIfExists } from '../../src/util/files.js';
import type { Desktop } from '../support/desktop.js';

export const ORDERS_TITLE = 'Order entry';

export type Order = Record<string, string>;

export function launchOrders(desktop: Pick<Desktop, 'launch'>, store: string, fields: string[]): void {
  desktop.launch('/usr/bin/python3', [fileURLToPath(new URL('orders.py', import.meta.url)), store, ...fields]);
}

export async function storedOrders(store: string): Promise<Order[]> {
  const lines = ((await readIfExists(store)) ?? '').split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}
