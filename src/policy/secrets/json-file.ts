import type { z } from 'zod';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { removeDrafts, writeAtomically } from '../../util/files.js';
import { linesOf, readBytesIfExists } from '../../util/text-file.js';

const VERSION = 1;

export type Restrict = (path: string) => Promise<void>;

/** An owner-only file with a format version. Its errors never quote it, as it may hold a secret. */
export class JsonFile<Schema extends z.ZodObject> {
  constructor(
    readonly path: string,
    private readonly schema: Schema,
    private readonly restrict?: Restrict,
  ) {}

  /** A file that is not there has the schema's defaults. */
  read(): z.output<Schema> {
    const { version, ...contents } = this.parse() ?? {};
    if (typeof version === 'number' && version > VERSION) {
      throw this.unreadable('a newer release wrote it').with({ remediation: 'Upgrade Screen Control.' });
    }
    if (version !== VERSION) throw this.unreadable('it has no format version');
    const { data, error } = this.schema.safeParse(contents);
    if (error) throw this.unreadable(`there is a mistake at ${error.issues[0]?.path.join('.') || 'its top'}`);
    return data;
  }

  /** Only for the one process that may write it now. */
  async write(contents: z.output<Schema>): Promise<void> {
    try {
      await removeDrafts(this.path);
      await writeAtomically(
        this.path,
        `${JSON.stringify({ version: VERSION, ...contents }, null, 2)}\n`,
        this.restrict,
      );
    } catch (error) {
      throw new ScreenControlError('STORAGE_FAILED', `Cannot write to ${this.path}: ${messageOf(error)}`, {
        remediation: 'Free some space, or fix its permissions.',
      });
    }
  }

  private parse(): Record<string, unknown> | null {
    try {
      const bytes = readBytesIfExists(this.path);
      return bytes ? JSON.parse(linesOf(bytes).join('\n')) : { version: VERSION };
    } catch (error) {
      throw this.unreadable(error instanceof SyntaxError ? 'it is not JSON' : messageOf(error));
    }
  }

  private unreadable(why: string): ScreenControlError {
    return new ScreenControlError('STORAGE_FAILED', `Cannot read ${this.path}: ${why}.`, {
      remediation: "The computer's owner must mend it, or delete it and set the secrets again.",
    });
  }
}
