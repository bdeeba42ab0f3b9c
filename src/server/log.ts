import { type Level, pino, type StreamEntry } from 'pino';
import { loadHost } from '../platform/select.js';
import { invalidArgument } from '../protocol/errors.js';
import { ignore } from '../util/async.js';
import type { Logger } from '../util/log.js';
import { LogFile } from './log-file.js';

const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'];
const PYTHON_LEVELS: Record<string, string> = { warning: 'warn', critical: 'fatal' };

function stderrLevel(given: string | undefined): string {
  const name = given?.trim().toLowerCase() || 'info';
  const level = PYTHON_LEVELS[name] ?? name;
  if (LEVELS.includes(level)) return level;
  throw invalidArgument('LOG_LEVEL', `must be one of ${LEVELS.join(', ')}`);
}

/** For a person: the message, then the data as JSON, which keeps any text in it on one line. */
function writeReadably(line: string): void {
  const { level, message, data } = JSON.parse(line) as { level: string; message: string; data?: object };
  const details = data && Object.keys(data).length > 0 ? ` ${JSON.stringify(data)}` : '';
  process.stderr.write(`${level === 'INFO' ? '' : `${level.toLowerCase()}: `}${message}${details}\n`);
}

async function restrictToOwner(path: string): Promise<void> {
  await (await loadHost()).restrictToOwner(path);
}

/** `file` gets JSON lines with the original's fields: timestamp, level, message, module and data. */
export function createLogger(file: string | undefined): Logger {
  const level = stderrLevel(process.env.LOG_LEVEL);
  const streams: StreamEntry[] =
    level === 'silent' ? [] : [{ level: level as Level, stream: { write: writeReadably } }];
  // Neither a closed terminal nor a full disk may end the server.
  process.stderr.on('error', ignore);
  if (file) streams.push({ level: 'debug', stream: new LogFile(file, restrictToOwner) });
  const options = {
    level: file || ['trace', 'debug'].includes(level) ? 'debug' : 'info',
    base: { module: 'screen-control' },
    messageKey: 'message',
    nestedKey: 'data',
    timestamp: () => `,"timestamp":"${new Date().toISOString()}"`,
    formatters: { level: (label: string) => ({ level: label.toUpperCase() }) },
  };
  return pino(options, pino.multistream(streams));
}
