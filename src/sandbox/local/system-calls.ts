/** A seccomp filter for what namespaces leave open. Everything else is allowed, so a browser keeps its own sandbox. */
import { constants } from 'node:os';

/** The kernel's keyrings are inherited, and may hold the person's Kerberos tickets and passwords. */
const KEYRINGS = ['add_key', 'request_key', 'keyctl'] as const;
/** With a fresh mount of the kernel's own file systems, root's user could change its settings. */
const MOUNTS = ['mount', 'fsopen'] as const;

type Call = (typeof KEYRINGS | typeof MOUNTS)[number];

/** By the kernel's AUDIT_ARCH code. A 64-bit kernel also runs 32-bit programs, whose calls have other numbers. */
const NUMBERS: [architecture: number, calls: Record<Call, number>][] = [
  [0xc000003e, { add_key: 248, request_key: 249, keyctl: 250, mount: 165, fsopen: 430 }], // x86-64
  [0x40000003, { add_key: 286, request_key: 287, keyctl: 288, mount: 21, fsopen: 430 }], // x86
  [0xc00000b7, { add_key: 217, request_key: 218, keyctl: 219, mount: 40, fsopen: 430 }], // Arm 64
  [0x40000028, { add_key: 309, request_key: 310, keyctl: 311, mount: 21, fsopen: 430 }], // Arm
];

const [LOAD, AND, JUMP_IF_EQUAL, RETURN] = [0x20, 0x54, 0x15, 0x06];
const [NUMBER_OFFSET, ARCHITECTURE_OFFSET] = [0, 4];
const [ALLOW, REFUSE] = [0x7fff0000, 0x00050000 + constants.errno.EPERM];
/** x32 programs use the numbers of x86-64 with one more bit set. */
const WITHOUT_X32_BIT = 0xbfffffff;

/** A jump goes to the next instruction if it holds, and otherwise skips that many. */
function instruction(code: number, value: number, skipped = 0): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeUInt16LE(code);
  bytes.writeUInt8(skipped, 3);
  bytes.writeUInt32LE(value, 4);
  return bytes;
}

export function systemCallFilter(isRoot: boolean): Buffer {
  const refused = [...KEYRINGS, ...(isRoot ? MOUNTS : [])];
  const byArchitecture = NUMBERS.flatMap(([architecture, calls]) => {
    const checks = [
      instruction(LOAD, NUMBER_OFFSET),
      instruction(AND, WITHOUT_X32_BIT),
      ...refused.flatMap((call) => [instruction(JUMP_IF_EQUAL, calls[call], 1), instruction(RETURN, REFUSE)]),
      instruction(RETURN, ALLOW),
    ];
    return [instruction(JUMP_IF_EQUAL, architecture, checks.length), ...checks];
  });
  return Buffer.concat([instruction(LOAD, ARCHITECTURE_OFFSET), ...byArchitecture, instruction(RETURN, REFUSE)]);
}
