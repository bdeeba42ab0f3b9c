import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STEP_NAMES } from '../../../src/agent/act/all-steps.js';
import { textTokens } from '../../e2e/agent/tasks/agent.js';
import { runInProcess, scratchFolder, shell } from './shell.js';

const SKILL = await readFile(new URL('../../../skills/screen-control/SKILL.md', import.meta.url), 'utf8');

test("the skill has the specification's front matter, and is under 800 tokens", () => {
  // Unquoted YAML ends at a colon or a hash that has a space beside it.
  expect(SKILL).toMatch(/^---\nname: screen-control\ndescription: \w[^\n:#]{0,1023}\n---\n/);
  expect(textTokens(SKILL)).toBeLessThan(800);
});

test('every step that it lists exists', () => {
  const listed = [...(SKILL.match(/^- .*/gm) ?? []).join().matchAll(/`(\w+)`/g)].map(([, name]) => name);
  expect(listed.length).toBeGreaterThan(10);
  expect(STEP_NAMES).toEqual(expect.arrayContaining(listed));
});

test('its commands run as they are written', async () => {
  const { command, form, names, path, results } = await shell();
  await names(['Bo', 'Cy'], 'orders.csv');

  for (const line of SKILL.match(/^screen-control .*/gm) ?? []) {
    const words = [...line.matchAll(/'(.*?)'|"(.*?)"|(\S+)/g)].map(([, ...forms]) => forms.find(Boolean) as string);
    const args = words.slice(1).map((word) => (word.endsWith('.csv') ? path(word) : word));
    const { status, stdout, stderr } = await command(...args);
    expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
  }

  expect(form.stored).toEqual(['Ada', 'Bo', 'Cy']);
  expect(await results('results.csv')).toHaveLength(3);
  expect((await command('routines', 'show', 'order')).stdout).toContain('{{name}}');
  await command('routines', 'remove', 'order');
  expect(JSON.parse((await command('routines', 'list', '--json')).stdout).routines).toEqual([]);
});

test("installing replaces an older version, but a person's edits only when forced", async () => {
  const folder = await scratchFolder();
  const file = join(folder, 'screen-control', 'SKILL.md');
  const install = async (...flags: string[]) => {
    const { status } = await runInProcess(['skill', 'install', folder, ...flags]);
    return [status, await readFile(file, 'utf8')];
  };
  expect(await install()).toEqual([0, SKILL]);

  await writeFile(file, 'mine');
  expect(await install()).toEqual([1, 'mine']);
  expect(await install('--force')).toEqual([0, SKILL]);

  await writeFile(file, 'older');
  await writeFile(join(folder, 'screen-control', '.installed'), createHash('sha256').update('older').digest('hex'));
  expect(await install()).toEqual([0, SKILL]);
});
