/** The folder of routines. A file is read each time, so a person's edit holds from the next run. */
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { invalidArgument, messageOf, ScreenControlError } from '../../protocol/errors.js';
import { LIMITS } from '../../protocol/limits.js';
import { nearestNames, quote } from '../../protocol/operation.js';
import type { RoutineSummary } from '../../protocol/operations/routines.js';
import { type Routine, routineName } from '../../protocol/routine.js';
import { errnoOf, writeAtomically } from '../../util/files.js';
import { blanksOf, outputsOf, readRoutineIfExists } from './format.js';

const ROUTINES_FOLDER = 'routines';

/** One step to a line, which is how a person would write it. */
function fileText({ steps, ...head }: Routine): string {
  const fields = Object.entries(head).filter(([, value]) => value !== undefined);
  const lines = fields.map(([name, value]) => `  "${name}": ${JSON.stringify(value)},\n`);
  return `{\n${lines.join('')}  "steps": [\n${steps.map((step) => `    ${JSON.stringify(step)}`).join(',\n')}\n  ]\n}\n`;
}

export class RoutineStore {
  private readonly folder: string;

  constructor(
    dataDir: string,
    private readonly restrictToOwner: (path: string) => Promise<void>,
  ) {
    this.folder = join(dataDir, ROUTINES_FOLDER);
  }

  has(name: string): boolean {
    return existsSync(this.pathOf(name));
  }

  /** Not asynchronous, as a request takes its place in the queue before anything is awaited. */
  read(name: string): Routine {
    const routine = readRoutineIfExists(this.pathOf(name));
    if (routine) return routine;
    throw this.notFound(name);
  }

  /** A file with a mistake is listed with it, and hides no other. */
  list(): RoutineSummary[] {
    return this.names().map((name) => {
      try {
        const routine = this.read(name);
        const { description, title, steps } = routine;
        return {
          name,
          description,
          title,
          blanks: blanksOf(routine),
          outputs: outputsOf(routine),
          steps: steps.length,
        };
      } catch (error) {
        return { name, blanks: [], outputs: [], steps: 0, error: messageOf(error) };
      }
    });
  }

  /** A file that had the name may hold a person's edits, so it is kept. */
  async write(name: string, routine: Routine): Promise<void> {
    const [path, text] = [this.pathOf(name), fileText(routine)];
    if (Buffer.byteLength(text) > LIMITS.bodyBytes) throw invalidArgument('steps', 'would take more than 1 MiB');
    await this.storing(path, async () => {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      const earlier = this.has(name) ? await readFile(path) : undefined;
      if (earlier?.toString() === text) return;
      if (earlier) await writeAtomically(`${path}.previous`, earlier, this.restrictToOwner);
      await writeAtomically(path, text, this.restrictToOwner);
    });
  }

  async remove(name: string): Promise<void> {
    const path = this.pathOf(name);
    if (!this.has(name)) throw this.notFound(name);
    await this.storing(path, async () => {
      for (const each of [path, `${path}.previous`]) await rm(each, { force: true });
    });
  }

  private names(): string[] {
    const files = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return files.flatMap((file) => /^([^.].*)\.json$/.exec(file)?.[1] ?? []).sort();
  }

  private pathOf(name: string): string {
    const { data, error } = routineName.safeParse(name);
    if (error) throw invalidArgument('routine', `its name ${error.issues[0]?.message}`);
    return join(this.folder, `${data}.json`);
  }

  private notFound(name: string): ScreenControlError {
    const nearest = nearestNames(name, this.names(), 5).map(quote).join(', ');
    return new ScreenControlError('NOT_FOUND', `There is no routine ${quote(name)}.`, {
      remediation: nearest ? `The nearest are: ${nearest}.` : 'None has been saved yet.',
    });
  }

  private async storing(path: string, work: () => Promise<void>): Promise<void> {
    await work().catch((cause: unknown) => {
      throw new ScreenControlError('STORAGE_FAILED', `${path} could not be changed (${errnoOf(cause)}).`, {
        remediation: "Free some space, or fix the folder's permissions.",
        cause,
      });
    });
  }
}
