/** Reads messages in D-Bus's wire format. Variants and dictionaries become plain values. */
import { aligned, type Type, typesOf } from './signature.js';

const LITTLE_ENDIAN = 0x6c;
const FIXED_HEADER = 16;
const LARGEST_MESSAGE = 2 ** 27;
const FIELD = { errorName: 4, replySerial: 5, signature: 8 };

export interface Reply {
  /** That of the call which it answers. 0 for a message that answers none. */
  serial: number;
  errorName: string | undefined;
  body: unknown[];
}

class Cursor {
  at = 0;
  private start = 0;
  private isLittle = true;
  private readonly view: DataView;

  constructor(private readonly bytes: Buffer) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** How many bytes the next message is known to take. */
  nextLength(): number {
    if (this.bytes.length - this.at < FIXED_HEADER) return FIXED_HEADER;
    this.start = this.at;
    this.isLittle = this.bytes[this.at] === LITTLE_ENDIAN;
    const length = aligned(FIXED_HEADER + this.number(this.at + 12), 8) + this.number(this.at + 4);
    if (length > LARGEST_MESSAGE) throw new Error('a D-Bus message is too long');
    return length;
  }

  message(length: number): Reply {
    const fieldsEnd = this.start + FIXED_HEADER + this.number(this.start + 12);
    const reply: Reply = { serial: 0, errorName: undefined, body: [] };
    let signature = '';
    for (this.at += FIXED_HEADER; this.at < fieldsEnd; ) {
      const code = this.bytes[this.take(1, 8)];
      const value = this.variant();
      if (code === FIELD.replySerial) reply.serial = value as number;
      else if (code === FIELD.errorName) reply.errorName = value as string;
      else if (code === FIELD.signature) signature = value as string;
    }
    this.take(0, 8);
    if (reply.serial) reply.body = typesOf(signature).map((type) => this.value(type));
    this.at = this.start + length;
    return reply;
  }

  private number(at: number): number {
    return this.view.getUint32(at, this.isLittle);
  }

  /** Moves past a value, and gives where it begins. */
  private take(size: number, alignment = size): number {
    const at = this.start + aligned(this.at - this.start, alignment);
    this.at = at + size;
    return at;
  }

  private text(length: number): string {
    const at = this.take(length + 1, 1);
    return this.bytes.toString('utf8', at, at + length);
  }

  private signature(): string {
    const length = this.view.getUint8(this.take(1));
    return length === 1 ? String.fromCharCode(this.view.getUint8(this.take(2, 1))) : this.text(length);
  }

  private variant(): unknown {
    return this.value(typesOf(this.signature())[0] as Type);
  }

  private array(item: Type): unknown {
    const length = this.number(this.take(4));
    const items: unknown[] = [];
    for (const end = this.take(0, item.alignment) + length; this.at < end; ) items.push(this.value(item));
    return item.code === '{' ? Object.fromEntries(items as [string, unknown][]) : items;
  }

  private value({ code, parts }: Type): unknown {
    const { view, isLittle } = this;
    switch (code) {
      case 's':
      case 'o':
        return this.text(this.number(this.take(4)));
      case 'u':
      case 'h':
        return this.number(this.take(4));
      case 'i':
        return view.getInt32(this.take(4), isLittle);
      case 'b':
        return this.number(this.take(4)) !== 0;
      case 'd':
        return view.getFloat64(this.take(8), isLittle);
      case 'y':
        return view.getUint8(this.take(1));
      case 'n':
        return view.getInt16(this.take(2), isLittle);
      case 'q':
        return view.getUint16(this.take(2), isLittle);
      case 'x':
        return Number(view.getBigInt64(this.take(8), isLittle));
      case 't':
        return Number(view.getBigUint64(this.take(8), isLittle));
      case 'g':
        return this.signature();
      case 'v':
        return this.variant();
      case 'a':
        return this.array(parts[0] as Type);
      default:
        this.take(0, 8);
        return parts.map((part) => this.value(part));
    }
  }
}

/** Cuts what a socket gives into messages. */
export class Replies {
  private chunks: Buffer[] = [];
  private held = 0;
  private needed = FIXED_HEADER;

  /** The messages that this chunk completes. Throws on bytes that are no message. */
  add(chunk: Buffer): Reply[] {
    this.chunks.push(chunk);
    this.held += chunk.length;
    if (this.held < this.needed) return [];
    const bytes = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    const cursor = new Cursor(bytes);
    const replies: Reply[] = [];
    for (
      this.needed = cursor.nextLength();
      cursor.at + this.needed <= bytes.length;
      this.needed = cursor.nextLength()
    ) {
      replies.push(cursor.message(this.needed));
    }
    this.held = bytes.length - cursor.at;
    this.chunks = this.held > 0 ? [bytes.subarray(cursor.at)] : [];
    return replies;
  }
}
