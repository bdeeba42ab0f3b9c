/** The rows that are entered, and how what a program stored compares with them. */
import type { Order } from '../../tests/programs/orders.js';

export const FIELDS = ['Invoice', 'Customer', 'City', 'Date', 'Amount'];

const CUSTOMERS = ['Ada Lovelace', 'Çağrı Öztürk', "O'Neil, Sons & Co.", 'Zoë "Zo" Müller', '=Acme+', 'José Núñez'];
const CITIES = ['Leeds', 'İzmir', 'São Paulo', 'Kraków', 'New York'];

/** Each has its own invoice number, with leading zeros. */
export function makeOrders(first: number, count: number, fields: string[]): Order[] {
  return Array.from({ length: count }, (_, index) => {
    const number = first + index;
    const order: Order = {
      Invoice: String(number).padStart(6, '0'),
      Customer: CUSTOMERS[number % CUSTOMERS.length] as string,
      City: CITIES[number % CITIES.length] as string,
      Date: `2026-0${1 + (number % 9)}-${10 + (number % 19)}`,
      Amount: `${(number * 37) % 5000}.50`,
    };
    return Object.fromEntries(fields.map((name) => [name, order[name] as string]));
  });
}

/** As Excel saves "CSV UTF-8". */
export function csvOf(orders: Order[]): string {
  const cell = (text: string): string => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const rows = [Object.keys(orders[0] ?? {}), ...orders.map(Object.values)];
  return `\uFEFF${rows.map((row) => `${row.map(cell).join(',')}\r\n`).join('')}`;
}

export function compare(wanted: Order[], stored: Order[]): { wrong: number; lost: number; doubled: number } {
  const keyOf = (order: Order): string => JSON.stringify(Object.entries(order).sort());
  const keys = new Set(wanted.map(keyOf));
  const right = stored.map(keyOf).filter((key) => keys.has(key));
  const distinct = new Set(right).size;
  return { wrong: stored.length - right.length, lost: keys.size - distinct, doubled: right.length - distinct };
}
