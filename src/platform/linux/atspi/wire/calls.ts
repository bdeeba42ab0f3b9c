/** Writes method calls in D-Bus's wire format. */
import type { Target } from '../../dbus.js';
import { aligned, type Type, typesOf } from './signature.js';

/** Little-endian, a method call, no flags, version 1. */
const START = 0x0100016c;
const FIELD = { path: 1, interface: 2, member: 3, destination: 6, signature: 8 };
const FIXED_HEADER = 16;
const USUAL_BYTES = 16_384;
/** Room for any one number or length, with its padding. */
const SLACK = 24;

/** Calls that are to go out in one write. */
export class Calls {
  private bytes = Buffer.alloc(USUAL_BYTES);
  private at = 0;
  /** Values are aligned from the start of their own message. */
  private start = 0;

  get length(): number {
    return this.at;
  }

  /** Adds nothing if an argument does not fit its type. A peer with no bus before it needs no `destination`. */
  add(serial: number, target: Target, member: string, signature: string, body: unknown[]): void {
    this.start = this.at;
    try {
      this.reserve(FIXED_HEADER);
      this.at += FIXED_HEADER;
      this.field(FIELD.path, 'o', target.path);
      this.field(FIELD.interface, 's', target.interface);
      this.field(FIELD.member, 's', member);
      if (target.destination) this.field(FIELD.destination, 's', target.destination);
      if (signature) this.field(FIELD.signature, 'g', signature);
      const fieldsLength = this.at - this.start - FIXED_HEADER;
      const bodyStart = this.align(8);
      this.values(typesOf(signature), body);
      this.bytes.writeUInt32LE(START, this.start);
      this.bytes.writeUInt32LE(this.at - bodyStart, this.start + 4);
      this.bytes.writeUInt32LE(serial, this.start + 8);
      this.bytes.writeUInt32LE(fieldsLength, this.start + 12);
    } catch (error) {
      this.bytes.fill(0, this.start);
      this.at = this.start;
      throw error;
    }
  }

  /** Gives what has been added, and keeps none of it, as that may be typed text. */
  take(): Buffer {
    const taken = Buffer.from(this.bytes.subarray(0, this.at));
    this.bytes = this.bytes.length > USUAL_BYTES ? Buffer.alloc(USUAL_BYTES) : this.bytes.fill(0, 0, this.at);
    this.at = 0;
    return taken;
  }

  private reserve(length: number): void {
    if (this.at + length + SLACK <= this.bytes.length) return;
    this.bytes = Buffer.concat([this.bytes], 2 * (this.at + length + SLACK));
  }

  private align(alignment: number): number {
    this.reserve(0);
    this.at = this.start + aligned(this.at - this.start, alignment);
    return this.at;
  }

  private field(code: number, type: 'o' | 's' | 'g', value: string): void {
    const at = this.align(8);
    this.at = this.bytes.writeUInt32LE(code | (1 << 8) | (type.charCodeAt(0) << 16), at);
    this.text(type, value);
  }

  /** A peer hangs up on a path that is not valid, and on a text with NUL in it. */
  private text(code: string, text: string): void {
    if (code === 'o' ? !/^(\/|(\/\w+)+)$/.test(text) : text.includes('\0')) throw new Error('not a valid D-Bus string');
    this.reserve(3 * text.length);
    const prefix = code === 'g' ? 1 : 4;
    const length = this.bytes.write(text, this.at + prefix);
    this.at = this.bytes.writeUIntLE(length, this.at, prefix) + length + 1;
  }

  private values(types: Type[], values: unknown[]): void {
    for (const [index, type] of types.entries()) this.value(type, values[index]);
  }

  /** A variant is given as its signature and its value. */
  private value({ code, alignment, parts }: Type, value: unknown): void {
    const at = this.align(alignment);
    if (code === 'i') this.at = this.bytes.writeInt32LE(value as number, at);
    else if (code === 'u' || code === 'b') this.at = this.bytes.writeUInt32LE(Number(value), at);
    else if (code === 'd') this.at = this.bytes.writeDoubleLE(value as number, at);
    else if (code === 's' || code === 'o' || code === 'g') this.text(code, value as string);
    else if (code === 'v') {
      const [signature, inner] = value as [string, unknown];
      this.text('g', signature);
      this.values(typesOf(signature), [inner]);
    } else if (code === '(' || code === '{') this.values(parts, value as unknown[]);
    else if (code === 'a') this.array(parts[0] as Type, value as unknown[]);
    else throw new Error(`the D-Bus type ${code} cannot be sent`);
  }

  private array(item: Type, items: unknown[]): void {
    const lengthAt = this.at;
    this.at += 4;
    const first = this.align(item.alignment);
    for (const each of items) this.value(item, each);
    this.bytes.writeUInt32LE(this.at - first, lengthAt);
  }
}
