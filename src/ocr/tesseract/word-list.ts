import type { ByteReader } from './byte-reader.js';

/** Whether a word is in the list. */
export type WordList = (characters: readonly string[]) => boolean;

const [LAST_EDGE, ENDS_WORD] = [1, 4];

/** A graph of edges, each with a character's number in its lowest bits, then three flags, then the node that it leads to. */
export function readWordList(reader: ByteReader, characters: readonly string[]): WordList {
  reader.bytes(2); // A mark of the byte order.
  const letters = 2 ** Math.ceil(Math.log2(reader.integer() + 1));
  const edges = reader.bytes(8 * reader.integer());
  const follow = (node: number, character: string): { flags: number; next: number } | undefined => {
    for (let index = node; 8 * index < edges.length; index++) {
      const edge = edges.readUIntLE(8 * index, 6);
      const flags = Math.floor(edge / letters) % 8;
      if (characters[edge % letters] === character) return { flags, next: Math.floor(edge / letters / 8) };
      if (flags & LAST_EDGE) break;
    }
    return undefined;
  };
  return (word) => {
    let edge: ReturnType<typeof follow>;
    for (const character of word) {
      edge = edge?.next === 0 ? undefined : follow(edge?.next ?? 0, character);
      if (!edge) return false;
    }
    return !!edge && (edge.flags & ENDS_WORD) !== 0;
  };
}
