import { expect } from 'vitest';
import type { Body } from '../support/api.js';
import { test } from './pages.js';

test('a batch with refs runs again in a page that looks different, and its values stay text', async ({ open, api }) => {
  const page = await open('orders.html');
  const { elements } = await page.look();
  const [customer, , shipping, notes] = elements.filter(({ name }: Body) => /^(Customer|City|Notes)$/.test(name));
  const refOf = (name: string) => elements.find((each: Body) => each.name === name).ref;
  await page.act(
    { do: 'type', ref: customer.ref, text: 'Ada' },
    { do: 'type', ref: shipping.ref, text: 'York' },
    { do: 'type', ref: notes.ref, text: 'Ring twice' },
    { do: 'click', ref: refOf('Send') },
    { do: 'wait', condition: 'cleared' },
    { do: 'read', role: 'text', near: 'Receipt', as: 'code' },
  );
  await api.post('/api/routines', { name: 'order', params: { who: 'Ada', city: 'York', notes: 'Ring twice' } });

  await page.evaluate('rearrange()');
  const values = { who: 'Bob\nBell', city: 'Bath', notes: 'one\n\ttwo' };
  expect((await api.post('/api/act', { routine: 'order', with: values })).outputs).toEqual({ code: 'R-2' });
  expect((await page.evaluate('arrived')).slice(1)).toEqual([
    { customer: 'Bob Bell', billing: '', shipping: 'Bath', notes: 'one\n\ttwo', size: 'Small' },
  ]);
});
