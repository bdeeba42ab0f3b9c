/** X gives a closed program's window ids to the next one that connects, so an id alone does not name a window. */
import { LRUCache } from 'lru-cache';
import { perConnection } from '../wire/connection.js';
import { watchRoot } from './watch.js';

const MOST_IDS = 20_000;

class Instances {
  private readonly creations = new LRUCache<number, number>({ max: MOST_IDS });
  private readonly described = new LRUCache<string, { creations: number; reuses: number }>({ max: MOST_IDS });

  noteCreated(id: number): void {
    this.creations.set(id, (this.creations.get(id) ?? 0) + 1);
  }

  /** Reuses are counted for each process, so that nearly every window keeps its instance when the server restarts. */
  of(id: number, pid: number): string {
    const key = `${id} ${pid}`;
    const creations = this.creations.get(id) ?? 0;
    const last = this.described.get(key) ?? { creations, reuses: 0 };
    const reuses = last.reuses + Number(creations > last.creations);
    this.described.set(key, { creations, reuses });
    return `${pid}.${reuses}`;
  }
}

/** Events and replies share one stream, so a window's creation has been counted before any reply about it comes. */
export const watchInstances = perConnection(async (x) => {
  const instances = new Instances();
  x.on('CreateNotify', ({ wid }) => instances.noteCreated(wid));
  await watchRoot(x);
  return instances;
});
