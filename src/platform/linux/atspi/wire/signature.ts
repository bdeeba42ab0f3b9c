/** A D-Bus type. `parts` are an array's item, the fields of a struct, or a dictionary entry's key and value. */
export interface Type {
  code: string;
  alignment: number;
  parts: Type[];
}

const ALIGNMENTS: Record<string, string> = { 1: 'ygv', 2: 'nq', 4: 'biusoah', 8: 'xtd({' };
const CLOSING: Record<string, string> = { '(': ')', '{': '}' };
/** Programs choose the signatures of their replies, so only so many are kept. */
const MOST_KEPT = 200;

const parsed = new Map<string, Type[]>();

function takeType(codes: string[]): Type {
  const code = codes.shift() ?? ' ';
  const alignment = Number(Object.keys(ALIGNMENTS).find((size) => ALIGNMENTS[size]?.includes(code)));
  const parts = code === 'a' ? [takeType(codes)] : [];
  const closing = CLOSING[code];
  if (closing) {
    do parts.push(takeType(codes));
    while (codes[0] !== closing);
    codes.shift();
  }
  if (!alignment) throw new Error('a D-Bus signature is not valid');
  return { code, alignment, parts };
}

export function typesOf(signature: string): Type[] {
  let types = parsed.get(signature);
  if (types) return types;
  types = [];
  for (const codes = [...signature]; codes.length > 0; ) types.push(takeType(codes));
  if (parsed.size < MOST_KEPT) parsed.set(signature, types);
  return types;
}

export function aligned(offset: number, alignment: number): number {
  return offset + (-offset & (alignment - 1));
}
