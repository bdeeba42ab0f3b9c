import { EventEmitter } from 'node:events';
import { messageOf } from '../../protocol/errors.js';
import { type AuditEntry, MOST_AUDIT_ENTRIES } from '../../protocol/operations/access.js';
import type { Logger } from '../../util/log.js';
import type { AuditFiles } from './files.js';

const SUMMARY_MS = 60_000;

export type NewEntry = Omit<AuditEntry, 'seq' | 'time'>;

/** A run of entries of one kind. It lasts until a minute passes with nothing to sum up. */
interface Repeats {
  seen: number;
  unreported: number;
  last: NewEntry;
  timer: NodeJS.Timeout;
}

/** What was done and refused. A disk that fails never stops an action: the newest entries are also kept in memory. */
export class AuditLog extends EventEmitter<{ entry: [AuditEntry] }> {
  private readonly repeatsByKind = new Map<string, Repeats>();
  private isFailing = false;

  private constructor(
    private readonly files: AuditFiles,
    private readonly recent: AuditEntry[],
    private readonly log: Logger,
  ) {
    super();
    this.setMaxListeners(0);
  }

  static async open(files: AuditFiles, log: Logger): Promise<AuditLog> {
    const recent = await files.newest(MOST_AUDIT_ENTRIES).catch((error: unknown) => {
      log.error({ error: messageOf(error) }, 'The audit log cannot be read');
      return [];
    });
    return new AuditLog(files, recent, log);
  }

  get lastSeq(): number {
    return this.recent.at(-1)?.seq ?? 0;
  }

  add(newEntry: NewEntry): AuditEntry {
    const entry = { seq: this.lastSeq + 1, time: new Date().toISOString(), ...newEntry };
    if (this.recent.push(entry) > MOST_AUDIT_ENTRIES) this.recent.shift();
    this.write(entry);
    this.emit('entry', entry);
    return entry;
  }

  /** For what can come in floods. After `ownEntries` entries of one kind, the rest are summed up once a minute. */
  addRepeating(kind: string, ownEntries: number, newEntry: NewEntry): AuditEntry | undefined {
    const repeats = this.repeatsByKind.get(kind) ?? this.beginRepeats(kind, newEntry);
    repeats.last = newEntry;
    if (++repeats.seen <= ownEntries) return this.add(newEntry);
    repeats.unreported++;
    return undefined;
  }

  async read(after: number | undefined, limit: number): Promise<AuditEntry[]> {
    if (after === undefined) return this.recent.slice(-limit);
    const isInMemory = after + 1 >= (this.recent[0]?.seq ?? 0);
    const older = isInMemory ? [] : await this.files.following(after, limit).catch(() => []);
    const newer = this.recent.filter(({ seq }) => seq > (older.at(-1)?.seq ?? after));
    return [...older, ...newer].slice(0, limit);
  }

  close(): void {
    for (const [kind, repeats] of this.repeatsByKind) {
      this.sumUp(repeats);
      this.endRepeats(kind);
    }
  }

  private beginRepeats(kind: string, last: NewEntry): Repeats {
    const timer = setInterval(
      () => (repeats.unreported ? this.sumUp(repeats) : this.endRepeats(kind)),
      SUMMARY_MS,
    ).unref();
    const repeats = { seen: 0, unreported: 0, last, timer };
    this.repeatsByKind.set(kind, repeats);
    return repeats;
  }

  private sumUp(repeats: Repeats): void {
    if (repeats.unreported) this.add({ ...repeats.last, count: repeats.unreported });
    repeats.unreported = 0;
  }

  private endRepeats(kind: string): void {
    clearInterval(this.repeatsByKind.get(kind)?.timer);
    this.repeatsByKind.delete(kind);
  }

  private write(entry: AuditEntry): void {
    try {
      this.files.append(entry);
      this.isFailing = false;
    } catch (error) {
      if (!this.isFailing) this.log.error({ error: messageOf(error) }, 'The audit log cannot be written');
      this.isFailing = true;
    }
  }
}
