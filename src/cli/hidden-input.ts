import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { cancelledError, invalidArgument } from '../protocol/errors.js';
import { decodeText } from '../util/decode.js';

const MOST_BYTES = 64 * 1024;

async function readPipe(): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MOST_BYTES) throw invalidArgument('value', 'is far too long');
  }
  const text = decodeText(bytes);
  if (text === undefined) throw invalidArgument('value', 'is not UTF-8 text');
  return text.replace(/\r?\n$/, '');
}

/** Readline edits the line, and what it would echo goes nowhere. All lines of one paste count, so that none reaches the shell. */
function readTerminal(prompt: string): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  process.stderr.write(prompt);
  const lines: string[] = [];
  return new Promise((resolve, reject) => {
    terminal.on('line', (line) => {
      lines.push(line);
      setImmediate(() => terminal.close());
    });
    terminal.once('close', () => {
      process.stderr.write('\n');
      if (lines.length === 0) reject(cancelledError('nothing was stored').with({ remediation: '' }));
      else resolve([...lines, ...(terminal.line ? [terminal.line] : [])].join('\n'));
    });
  });
}

/** All of standard input less its last line end, or at a terminal one line, which is not shown. */
export function readHiddenInput(prompt: string): Promise<string> {
  return process.stdin.isTTY ? readTerminal(prompt) : readPipe();
}
