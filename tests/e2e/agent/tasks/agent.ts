import sharp from 'sharp';
import type { Body } from '../../../support/api.js';
import { type Mcp, textOf } from '../../../support/mcp.js';
import { withLongTimeouts } from '../../../support/steps.js';

/** The usual estimates: text by its bytes, a picture by its pixels, and a fixed cost for each call. */
const COST = { bytesPerToken: 3.5, pixelsPerToken: 750, call: 30 };
const STRING = '"(?:[^"\\\\]|\\\\.)*"';
const ELEMENT_LINE = new RegExp(`(?:^| \\|) *[+~]? ?(e\\d+) (\\w+)(?: (${STRING}))?(?: =(${STRING}))?`, 'gm');
const WINDOW_LINE = new RegExp(`^[+~]? ?window (\\d+) (${STRING})`, 'gm');

export function textTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / COST.bytesPerToken);
}

export interface Line {
  ref: string;
  role: string;
  name: string;
  value: string | undefined;
}

/** A reply as a model gets it: text, and perhaps a picture. */
export class Seen {
  readonly text: string;
  readonly image: Buffer | undefined;
  readonly isError: boolean;

  constructor(result: Body) {
    const image = result.content.find((block: Body) => block.type === 'image');
    this.text = textOf(result);
    this.image = image && Buffer.from(image.data, 'base64');
    this.isError = result.isError === true;
  }

  element(role: string, name: RegExp): Line {
    const lines = [...this.text.matchAll(ELEMENT_LINE)].map(([, ref = '', kind = '', label = '""', value]) => ({
      ref,
      role: kind,
      name: JSON.parse(label),
      value: value && JSON.parse(value),
    }));
    return this.require(
      `${role} ${name}`,
      lines.find((line) => line.role === role && name.test(line.name)),
    );
  }

  window(title: RegExp): number {
    const found = [...this.text.matchAll(WINDOW_LINE)].find((match) => title.test(match[2] ?? ''));
    return Number(this.require(`window ${title}`, found)[1]);
  }

  capture(pattern: RegExp): string {
    return this.require(String(pattern), pattern.exec(this.text)?.[1]);
  }

  private require<T>(what: string, found: T | undefined): T {
    if (found === undefined) throw new Error(`The reply shows no ${what}:\n${this.text}`);
    return found;
  }
}

/** Plays the model: it has the MCP tools and nothing else, and counts what they cost. */
export class Agent {
  calls = 0;
  tokens = 0;
  milliseconds = 0;
  readonly transcript: string[] = [];

  constructor(private readonly mcp: Mcp) {}

  look(args: Record<string, unknown> = {}): Promise<Seen> {
    return this.succeed('look', args);
  }

  act(hwnd: number, steps: object[], reply?: string): Promise<Seen> {
    return this.succeed('act', { hwnd, steps: withLongTimeouts(steps), reply });
  }

  /** Gives an error as a reply too. */
  async call(tool: string, args: Record<string, unknown>): Promise<Seen> {
    const start = performance.now();
    const seen = new Seen(await this.mcp.call(tool, args));
    this.milliseconds += performance.now() - start;
    const { width = 0, height = 0 } = seen.image ? await sharp(seen.image).metadata() : {};
    this.calls += 1;
    this.tokens += COST.call + textTokens(seen.text) + Math.ceil((width * height) / COST.pixelsPerToken);
    this.transcript.push(`> ${tool} ${JSON.stringify(args)}\n${seen.text}`);
    return seen;
  }

  private async succeed(tool: string, args: Record<string, unknown>): Promise<Seen> {
    const seen = await this.call(tool, args);
    if (seen.isError) throw new Error(this.transcript.join('\n'));
    return seen;
  }
}
