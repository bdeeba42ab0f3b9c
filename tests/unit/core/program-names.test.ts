import { expect, test } from 'vitest';
import { ruleCovers } from '../../../src/policy/program-names.js';

test.each([
  ['firefox', { name: 'Firefox.exe' }, true],
  ['firefox.exe', { name: 'firefox-esr' }, true],
  ['firefox', { name: 'firefox.real' }, true],
  ['firefox', { name: '.firefox-wrapped' }, true],
  ['firefox', { name: 'x-www-browser', executable: 'firefox-esr' }, true],
  ['firefox-esr', { name: 'firefox' }, false],
  ['fire', { name: 'firefox' }, false],
  ['esr', { name: 'firefox-esr' }, false],
])('the rule %s covers %j: %s', (rule, names, isCovered) => {
  expect(ruleCovers(rule, names)).toBe(isCovered);
});
