import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../../src/policy/policy.js';
import { loadPolicy, parsePolicy } from '../../../src/policy/policy-file.js';
import { anyWayOfSaving, REFUSED_ENCODINGS, SEEDED, scratchFolder } from './saved.js';

const parse = (text: string) => parsePolicy(Buffer.from(text));

test('a typed file, with comments, trailing commas and any spelling of the names, is read', () => {
  const text = `// mine
    # and this
    {
\u00a0\u00a0"Allow_Keys": ["Shift+Delete", "WIN",], /* both */
      "blockKeys": "ctrl+W",
      "private-windows": [{"Title": "Bank // Überblick"}, {"PROCESS": "C:\\\\Tools\\\\KeePassXC.exe", "title": null},],
      "launch_allow": [], "protected_processes": ["ｗinword."],
    }`;
  expect(parse(text)).toEqual({
    ...DEFAULT_POLICY,
    allowKeys: ['Shift+Delete', 'WIN'],
    blockKeys: ['ctrl+W'],
    privateWindows: [{ title: 'Bank // Überblick' }, { process: 'KeePassXC.exe' }],
    protectedProcesses: ['winword'],
    launchAllow: [],
  });
});

test.each(['```json\n{}\n```', '{}', '// later\n', '{"launch_allow": null}'])('%j is the default policy', (text) => {
  expect(parse(text)).toEqual(DEFAULT_POLICY);
});

test.each([
  ['"privat_windows": []', /"privat_windows" is not a setting/, /Did you mean private_windows/],
  ['"private_windows": [{"titel": "x"}]', /"titel" is not a setting/, /Did you mean title/],
  ['"block_keys": ["ctrl+delte"]', /block_keys: "delte" is not a key/, /^Nearest names: delete[^.]*\.$/],
  ['"block_keys": [], "BLOCK_KEYS": []', /block_keys is set twice/, /Keep one/],
  ['"private_windows": [{}]', /needs a "title"/],
  ['"private_windows": [{"title": " "}]', /empty/],
  ['"private_windows": [{"title": "\uFFFDberweisung"}]', /has lost a character/],
  ['"private_windows": ["Bank"]', /expected an object/],
  ['"protected_processes": ["keepass*"]', /not a program's name/],
  ['"protected_processes": ["C:\\tools\\notes.exe"]', /control character/, /backslash twice/],
  ['"launch_allow": ["/usr/bin/gedit"]', /bare name/],
  ['"allow_keys": [46]', /expected text/],
  ['"allow_keys": [“win”]', /not valid JSON/, /straight double quotes/],
  ['"allow_keys": ["win" "delete"]', /comma expected/],
])('%s is an error that names the line and the cause', (line, message, advice?: RegExp) => {
  const attempt = () => parse(`{\r\n// note\r\n${line}\r\n}`);
  expect(attempt).toThrow('policy.json, line 3: ');
  expect(attempt).toThrow(message);
  if (advice) expect(attempt).toThrow(expect.objectContaining({ remediation: expect.stringMatching(advice) }));
});

test.each(REFUSED_ENCODINGS)('a file saved as %s is refused, with the cause and the fix', (_name, save) => {
  const attempt = () => parsePolicy(save('# mine\n{"private_windows": {"title": "Überweisung"}}'));
  expect(attempt).toThrow("policy.json cannot be read: the file's encoding is neither UTF-8 nor");
  expect(attempt).toThrow(expect.objectContaining({ remediation: expect.stringContaining('save it as UTF-8') }));
});

test('a file that is empty, misnamed or unreadable is not taken for no policy', () => {
  expect(() => parse('\uFEFF\r\n')).toThrow('is empty');
  const folder = scratchFolder();
  expect(loadPolicy(folder)).toEqual(DEFAULT_POLICY);
  writeFileSync(join(folder, 'policy.json.txt'), '{}');
  expect(() => loadPolicy(folder)).toThrow('policy.json.txt has the wrong name');
  mkdirSync(join(folder, 'policy.json'));
  expect(() => loadPolicy(folder)).toThrow('cannot be read');
});

const titles = fc.array(
  fc
    .string({ unit: fc.oneof(fc.constantFrom(...'"\\/*#,]'), fc.string({ unit: 'grapheme', maxLength: 1 })) })
    .map((title) => title.trim())
    .filter((title) => title !== '' && !title.includes('\uFFFD')),
  { minLength: 1, maxLength: 3 },
);

function typed(given: string[], setting = 'private_windows', padding = ''): string {
  const rules = given.map((title) => `${padding}{ "title": ${JSON.stringify(title)}, },${padding}`);
  return `{${padding}"${setting}": [\n${rules.join('\n')}\n],\n}`;
}

test('any titles read the same however the file is typed and saved', () => {
  const spelling = fc.mixedCase(fc.constantFrom('private_windows', 'privatewindows', 'private-windows'));
  const padding = fc.constantFrom('', '\t', '\n\n', ' // "x": [\n', '/* ] */', '\n# }\n');
  const property = fc.property(titles, spelling, padding, anyWayOfSaving, (given, setting, pad, save) => {
    expect(parsePolicy(save(typed(given, setting, pad))).privateWindows).toEqual(given.map((title) => ({ title })));
  });
  fc.assert(property, SEEDED);
});

test('a file cut short anywhere is an error with a line, never a weaker policy', () => {
  const property = fc.property(titles, fc.nat(), (given, cut) => {
    const text = typed(given);
    expect(() => parse(text.slice(0, 1 + (cut % (text.length - 1))))).toThrow(/^policy\.json, line \d+: /);
  });
  fc.assert(property, SEEDED);
});

test('any value of any setting is a policy or an error with a line', () => {
  const setting = fc.constantFrom('allow_keys', 'private_windows', 'protected_processes', 'launch_allow', '__proto__');
  const property = fc.asyncProperty(setting, fc.json({ maxDepth: 2 }), (name, value) => {
    const attempt = Promise.resolve().then(() => parse(`{"${name}": ${value}}`));
    return attempt.then(Boolean, (error) => /^policy\.json, line 1: /.test(error.message));
  });
  return fc.assert(property, SEEDED);
});

test('yield is true or false, and an empty only_windows is not an absent one', () => {
  expect(parse('{"yield": false, "only_windows": []}')).toMatchObject({ yields: false, onlyWindows: [] });
  expect(() => parse('{"yield": "no"}')).toThrow('line 1: expected true or false');
});
