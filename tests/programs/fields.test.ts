import { expect } from 'vitest';
import type { Body } from '../support/api.js';
import { type Page, test } from './pages.js';

const type = (label: string, text: string, replace = false) => ({ do: 'type', label, text, replace });
const select = (label: string, option: string) => ({ do: 'select', label, option });

/** What the page holds after steps that must all be confirmed. */
async function sentAfter(page: Page, ...steps: object[]): Promise<Body> {
  const reply = await page.act(...steps);
  expect(reply.steps.map(({ outcome }: Body) => outcome)).toEqual(steps.map(() => 'confirmed'));
  return (await page.evaluate('send.click(), arrived')).at(-1);
}

test('fields that lay text out, take it in parts or change its keys all end up with it', async ({ open }) => {
  const page = await open('fields.html');
  const sent = await sentAfter(
    page,
    type('Meter number', '40718263', true),
    type('Day', '2026-03-08'),
    type('Settings file', 'oven:\n  heat: 220\ntimer: 35', true),
    type('Settings file', '\nfan:\n  on\nend'),
    type('Notes', '\nShut it.'),
  );
  expect(sent).toEqual({
    meter: '407-182-63',
    day: '2026-03-08',
    source: 'oven:\n  heat: 220\ntimer: 35\nfan:\n  on\nend',
    notes: 'The north gate is locked.|Bring boots.|Shut it.',
  });
});

test('home-made lists, a multiple choice and a drawn check box take what was chosen', async ({ open }) => {
  const page = await open('choices.html');
  const sent = await sentAfter(
    page,
    select('Fruit', 'Plum'),
    select('Any', 'Bath'),
    select('Size', 'York'),
    select('River', 'Leeds'),
    select('Birds seen', 'Jackdaw'),
    select('Delivery', 'Courier'),
    select('Year', '1903'),
    select('Birds seen', 'Heron'),
    { do: 'click', label: 'I accept the rules of the choir' },
    { do: 'check', label: 'Home' },
  );
  const on = ['courier', 'agree', 'home'];
  expect(sent).toEqual({ year: '1903', fruit: 'Plum', size: 'York', river: 'Leeds', birds: ['Heron', 'Jackdaw'], on });
  expect(await page.evaluate('arrived')).not.toContain('link');
});

test('fields in a row get their text though the page moves them, and one that it covers gets none', async ({
  open,
}) => {
  const page = await open('answering.html');
  const { elements } = await page.look();
  const byRef = (name: string, text: string) => {
    const { ref } = elements.find((each: Body) => each.role === 'textbox' && each.name === name);
    return { do: 'type', ref, text };
  };
  const covered = { ...byRef('Note', 'Soon'), timeout: 0.3 };
  const steps = [byRef('Plant', 'Leek'), byRef('Bed', ' two'), type('Amount', '2.678'), byRef('Coupon', 'X1'), covered];
  const { body } = await page.attempt(...steps);
  expect(body.steps.map(({ outcome }: Body) => outcome)).toEqual([...Array(4).fill('confirmed'), 'failed']);
  const held = { plant: 'Leek', bed: 'North two', amount: '2.68', coupon: 'X1', note: '' };
  expect(await page.evaluate('held()')).toEqual(held);
});
