/** What was done lately, for the person: the audit log's entries with the text and pictures that no file may keep. */
import { EventEmitter } from 'node:events';
import type { AuditEntry } from '../../protocol/operations/access.js';
import { pictureIdsOf, type TraceEntry, type TraceNews } from '../../protocol/operations/trace.js';
import { PREVIEW } from '../audit/detail.js';
import { inWords, isLiveInput } from './words.js';

/** An entry stays while it is among the newest of a group, so that no flood of one kind pushes out another. */
const GROUPS: { most: number; holds(entry: AuditEntry): boolean }[] = [
  { most: 200, holds: ({ takeover }) => !takeover },
  { most: 100, holds: ({ takeover, outcome }) => !takeover && outcome !== 'ok' },
  { most: 50, holds: ({ takeover }) => takeover === true },
];
/** The person's keys and clicks are one entry, until they rest for this long. */
const REST_MS = 60_000;

/** What the page asks for by itself, to fill its Connect and Routines panels. */
function isPanelsReading({ takeover, action, detail }: AuditEntry): boolean {
  const isPreview = action === 'saveRoutine' && detail === PREVIEW;
  return takeover === true && (isPreview || action === 'mcpConfig' || action === 'routine');
}

export class TraceLog extends EventEmitter<{ change: []; unused: [pictureIds: string[]] }> {
  /** Grows with each change. */
  revision = 0;
  private readonly kept = new Map<number, { logged: AuditEntry; entry: TraceEntry; revision: number }>();
  private readonly groups = GROUPS.map((group) => ({ ...group, seqs: [] as number[] }));
  private readonly pending = new Set<Promise<void>>();
  private readonly running = new Map<object, () => TraceEntry>();
  private last: AuditEntry | undefined;

  /** `past` has the oldest first. */
  constructor(past: readonly AuditEntry[]) {
    super();
    this.setMaxListeners(0);
    for (const entry of past) this.add(entry);
  }

  add(entry: AuditEntry): void {
    if (isPanelsReading(entry)) return;
    const { last } = this;
    this.last = entry;
    if (last && isLiveInput(last) && isLiveInput(entry) && Date.parse(entry.time) - Date.parse(last.time) < REST_MS)
      return;
    for (const { holds, seqs, most } of this.groups) {
      if (!holds(entry) || seqs.push(entry.seq) <= most) continue;
      const oldest = seqs.shift() as number;
      if (!this.groups.some((group) => group.seqs.includes(oldest))) this.drop(oldest);
    }
    this.put(entry, inWords(entry));
  }

  /** Adds to an entry what is learnt of it later. `facts` must not fail. */
  annotate(seq: number, facts: Promise<Partial<TraceEntry>>): void {
    const adding = facts.then((known) => {
      this.pending.delete(adding);
      const kept = this.kept.get(seq);
      if (kept && Object.keys(known).length > 0) this.put(kept.logged, { ...kept.entry, ...known });
    });
    this.pending.add(adding);
  }

  /** `describe` is called only if a page asks. Without it, the request is no longer running. */
  setRunning(request: object, describe?: () => TraceEntry): void {
    if (describe) this.running.set(request, describe);
    else if (!this.running.delete(request)) return;
    this.noteChange();
  }

  /** Leaves only what the audit log says. */
  forgetAnnotations(): void {
    for (const { logged } of this.kept.values()) this.put(logged, inWords(logged));
  }

  /** The oldest first, once the requests that have ended have all their pictures. */
  async entries(): Promise<TraceEntry[]> {
    await Promise.all(this.pending);
    return [...this.kept.values()].map(({ entry }) => entry);
  }

  since(revision: number): TraceNews {
    const changed = [...this.kept.values()].filter((each) => each.revision > revision);
    return {
      entries: changed.map(({ entry }) => entry),
      kept: [...this.kept.keys()],
      running: [...this.running.values()].at(-1)?.(),
    };
  }

  /** An entry's last picture may also be the first of the next. */
  private drop(seq: number): void {
    const dropped = this.kept.get(seq);
    this.kept.delete(seq);
    const unused = new Set(dropped && pictureIdsOf(dropped.entry));
    if (unused.size === 0) return;
    for (const { entry } of this.kept.values()) for (const id of pictureIdsOf(entry)) unused.delete(id);
    this.emit('unused', [...unused]);
  }

  private put(logged: AuditEntry, entry: TraceEntry): void {
    this.kept.set(entry.seq, { logged, entry, revision: this.revision + 1 });
    this.noteChange();
  }

  private noteChange(): void {
    this.revision++;
    this.emit('change');
  }
}
