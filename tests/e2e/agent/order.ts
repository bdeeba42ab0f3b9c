/** Steps for the forms order.py and order.html, and what those then submit. */
export const ORDER_STEPS = [
  { do: 'type', label: 'Name', text: 'Ayşe Öztürk 日本' },
  { do: 'select', label: 'Country', option: 'Türkiye' },
  { do: 'select', label: 'Amount', option: '7' },
  { do: 'click', label: 'I accept' },
  { do: 'click', label: 'Courier' },
  { do: 'type', label: 'Note', text: ' twice, ağır' },
  { do: 'click', label: 'Submit' },
  { do: 'wait', condition: 'text', label: 'Order accepted' },
];

export const ORDER_OUTCOMES = ORDER_STEPS.map(({ label }) => ({ outcome: label === 'Submit' ? 'sent' : 'confirmed' }));

export const FILLED_ORDER = {
  name: 'Ayşe Öztürk 日本',
  country: 'Türkiye',
  amount: 7,
  terms: true,
  delivery: 'Courier',
  note: 'Ring twice, ağır',
};
