/** Puts questions to the mingw-w64 headers, by compiling C that is never run. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { COMPILER, headerFlags } from '../../scripts/wine/setup.mjs';

const HEADERS = `initguid winsock2 ws2tcpip windows stddef winternl dwmapi shellscalingapi shellapi shobjidl tlhelp32 wtsapi32
  aclapi sddl appmodel userenv shlguid iphlpapi oleacc uiautomation`;

/** Windows.Graphics.Capture, of which the headers have only a part. */
const OUR_HEADER = fileURLToPath(new URL('graphics-capture/declarations.h', import.meta.url));
/** Where an import library is not named after the file that has its functions. */
const IMPORT_LIBRARIES: Record<string, string> = { combase: 'runtimeobject' };

const FOLDER = join(tmpdir(), `screen-control-headers-${process.pid}`);
const ALL_HEADERS = join(FOLDER, 'all.h');

function runCompiler(args: string[], input = '') {
  const result = spawnSync(COMPILER, [...headerFlags(), ...args], { input, encoding: 'utf8', maxBuffer: 1 << 28 });
  if (result.error) throw result.error;
  return result;
}

/** Reading the headers is nearly all of each question's time, so it is done once. Gives the function that clears up. */
export function precompileHeaders(): () => void {
  mkdirSync(FOLDER, { recursive: true });
  const includes = [...HEADERS.split(/\s+/).map((name) => `<${name}.h>`), `"${OUR_HEADER}"`];
  writeFileSync(ALL_HEADERS, includes.map((file) => `#include ${file}\n`).join(''));
  const { status, stderr } = runCompiler(['-x', 'c-header', ALL_HEADERS]);
  if (status !== 0) throw new Error(stderr);
  return () => rmSync(FOLDER, { recursive: true });
}

function compile(source: string, ...flags: string[]) {
  return runCompiler(['-include', ALL_HEADERS, ...flags, '-x', 'c', '-'], source);
}

/** The compiler's complaints about those of these C conditions that are false or meaningless. */
export function falseConditions(conditions: string[]): string[] {
  const source = conditions.map((condition) => `_Static_assert(${condition}, ${JSON.stringify(condition)});`);
  const { stderr } = compile(source.join('\n'), '-fsyntax-only');
  return stderr.split('\n').filter((line) => line.includes('error'));
}

/** For each C expression that names a function, the types of its result and of its parameters. */
export function prototypesOf(expressions: string[]): string[][] {
  const listing = join(FOLDER, 'prototypes');
  const source = expressions.map((expression, index) => `extern __typeof__(${expression}) probe${index};`);
  const { status, stderr } = compile(source.join('\n'), '-fsyntax-only', '-aux-info', listing);
  if (status !== 0) throw new Error(stderr);
  const text = readFileSync(listing, 'utf8');
  return [...text.matchAll(/extern (.*?) ?probe\d+ \((.*)\);/g)].map(([, result = '', parameters = '']) => [
    result,
    ...parameters.split(', ').filter((type) => type !== 'void'),
  ]);
}

/** What a system library exports, by its import library. */
export function exportsOf(library: string): string[] {
  const archive = spawnSync(COMPILER, [`-print-file-name=lib${IMPORT_LIBRARIES[library] ?? library}.a`], {
    encoding: 'utf8',
  }).stdout.trim();
  return readFileSync(archive, 'latin1').match(/(?<=__imp_)\w+/g) ?? [];
}

/** Every GUID that the headers define, by name. */
export function guids(): Map<string, string> {
  const widths = [8, 4, 4];
  const definitions = compile('', '-E', '-P').stdout.matchAll(/GUID [^;=]*?(\w+) = \{([^;]*)\}/g);
  return new Map(
    [...definitions].map(([, name = '', body = '']) => {
      const digits = (body.match(/\w+/g) ?? []).map((part, index) =>
        Number.parseInt(part, 16)
          .toString(16)
          .padStart(widths[index] ?? 2, '0'),
      );
      // WinRT's names have their namespace in them.
      return [name.replace(/__x_ABI_\w+_C(?=I)/, ''), digits.join('').toUpperCase()];
    }),
  );
}
