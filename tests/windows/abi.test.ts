/** What we declare about Windows, against headers that others wrote. It covers the calls that Wine cannot run. */
import koffi, { type TypeObject } from 'koffi';
import { beforeAll, describe, expect, test } from 'vitest';
import * as tables from '../../src/platform/windows/accessibility/tables.js';
import { FUNCTIONAL } from '../../src/platform/windows/input/key-table.js';
import * as constants from '../../src/platform/windows/native/constants.js';
import { LIBRARIES } from '../../src/platform/windows/native/functions.js';
import { GRAPHICS_CONSTANTS, GRAPHICS_STRUCTS } from '../../src/platform/windows/native/graphics.js';
import { GUIDS, METHODS } from '../../src/platform/windows/native/interfaces.js';
import * as messages from '../../src/platform/windows/native/messages.js';
import type { Parameter } from '../../src/platform/windows/native/signatures.js';
import * as structs from '../../src/platform/windows/native/structs.js';
import { exportsOf, falseConditions, guids, precompileHeaders, prototypesOf } from './headers.js';
import { UNDER_WINE } from './machine.js';

/** These take one of several structs, or one that only begins with ours. */
const LOOSE_POINTERS = /^(L?PVOID|void \*|const BITMAPINFO \*)$/;

function memberConditions(name: string, type: TypeObject, base = 0): string[] {
  return Object.values(type.members ?? {}).flatMap((member) => {
    if (member.name === 'u') return memberConditions(name, member.type, member.offset);
    return [
      `offsetof(${name}, ${member.name}) == ${base + member.offset}`,
      `sizeof(((${name} *)0)->${member.name}) == ${member.type.size}`,
    ];
  });
}

/** The same number of parameters, each of the same size, and pointing at something of the same size. */
function signatureConditions(name: string, ours: readonly (Parameter | 'void')[], theirs: string[]): string[] {
  if (ours.length !== theirs.length) return [`!"${name} takes ${theirs.length - 1} parameters"`];
  return theirs.flatMap((declared, index) => {
    const type = koffi.type(ours[index] as TypeObject);
    if (type.primitive === 'Void' || declared === 'void') return `/* ${name} */ ${Number(type.name === declared)}`;
    const sameSize = `/* ${name} */ sizeof(${declared}) == ${type.size}`;
    const pointee = type.primitive === 'String16' ? 2 : type.primitive === 'Pointer' && type.ref?.size;
    if (!pointee || LOOSE_POINTERS.test(declared)) return sameSize;
    return [sameSize, `/* ${name} */ sizeof(*(${declared})0) == ${pointee}`];
  });
}

// The headers come with the cross-compiler, so the Linux run checks them for both.
describe.runIf(UNDER_WINE)('the mingw-w64 headers agree with', () => {
  beforeAll(precompileHeaders);

  test('nothing that is wrong', () => {
    expect(falseConditions(['WM_CLOSE == 0x10', 'WM_CLOSE == 0x11', 'sizeof(INPUT) == 28'])).toHaveLength(2);
  });

  test('every constant', () => {
    const rows = [
      ...Object.entries({ ...constants, ...messages, ...GRAPHICS_CONSTANTS }),
      ...Object.values(FUNCTIONAL),
      ...Object.values(tables).flatMap((table) => (typeof table === 'function' ? [] : [...table])),
    ];
    expect(falseConditions(rows.map(([name, value]) => `(long long)(${name}) == ${value}LL`))).toEqual([]);
  });

  test("every struct's size, and every member's size and offset", () => {
    const conditions = Object.entries({ ...structs, ...GRAPHICS_STRUCTS }).flatMap(([name, type]) => [
      `sizeof(${name}) == ${type.size}`,
      ...memberConditions(name, type),
    ]);
    expect(falseConditions(conditions)).toEqual([]);
  });

  test("every function's result and parameters", () => {
    const functions = Object.values(LIBRARIES).flatMap((library) => Object.entries(library) as [string, Parameter[]][]);
    const declared = prototypesOf(functions.map(([name]) => name));
    const conditions = functions.flatMap(([name, ours], index) =>
      signatureConditions(name, ours, declared[index] ?? []),
    );
    expect(falseConditions(conditions)).toEqual([]);
  });

  test("every COM method's slot and parameters", () => {
    const methods = Object.entries(METHODS).map(([name, [slot, ...parameters]]) => {
      const [owner, method] = name.split('.');
      return { name, slot, parameters, table: `${owner}Vtbl`, method };
    });
    const declared = prototypesOf(methods.map(({ table, method }) => `*((${table} *)0)->${method}`));
    const conditions = methods.flatMap(({ name, slot, parameters, table, method }, index) => [
      `offsetof(${table}, ${method}) == ${slot} * sizeof(void *)`,
      ...signatureConditions(
        name,
        [declared[index]?.[0] === 'void' ? 'void' : 'int', 'intptr', ...parameters],
        declared[index] ?? [],
      ),
    ]);
    expect(falseConditions(conditions)).toEqual([]);
  });

  test("every function's library", () => {
    for (const [library, functions] of Object.entries(LIBRARIES)) {
      const exported = exportsOf(library);
      expect(
        Object.keys(functions).filter((name) => !exported.includes(name)),
        library,
      ).toEqual([]);
    }
  });

  test('every GUID', () => {
    const theirs = guids();
    for (const [name, guid] of Object.entries(GUIDS)) expect(theirs.get(name), name).toBe(guid.replaceAll('-', ''));
  });
});
