import { readFileSync, readlinkSync } from 'node:fs';
import { NO_DESKTOP, startServer } from '../../tests/support/server.js';
import { megabytes } from '../lib/measure.js';
import type { Sample } from './score.js';

function withDescendants(pid: number): number[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return [pid, ...children.map(Number).flatMap(withDescendants)];
}

/** Leaves out the sandbox's desktop. */
function isNode(pid: number): boolean {
  return readlinkSync(`/proc/${pid}/exe`) === process.execPath;
}

/** The resident memory of a new server and its reader, after it has read each picture in turn. */
export async function serverMegabytesAfter(pictures: Sample[]): Promise<number[]> {
  const server = await startServer({ env: NO_DESKTOP });
  try {
    const figures = [];
    for (const { png } of pictures) {
      await server.api.post('/api/ocr', { b64: png.toString('base64') });
      figures.push(megabytes(withDescendants(server.pid).filter(isNode)));
    }
    return figures;
  } finally {
    await server.close();
  }
}
