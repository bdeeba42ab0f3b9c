import { expect } from 'vitest';
import { until } from '../support/wait.js';
import { test } from './pages.js';

test('a page is listed as a person sees it, and labels reach what has no name', async ({ open }) => {
  const page = await open('sights.html');
  const text = await until('the page to be drawn', async () => {
    const { text } = await page.look();
    return text.includes('red square') && text;
  });
  expect(text).toMatch(
    /text "Give your Name, or read the rules of the club\." \| e\d+ link "rules" \| e\d+ text "club"/,
  );
  expect(text).toContain('textbox "Name" ="" invalid');
  expect(text).toContain('="25%"');
  expect(text).not.toMatch(/Unseen|Reload|Memory/);

  const labels = ['club', 'trash', 'blue circle', 'orange triangle', 'red square'];
  await page.act(...labels.map((label) => ({ do: 'click', label })));
  await expect.poll(() => page.evaluate('arrived')).toEqual(['club', 'bin', 'c1', 'c2', 'red']);
});
