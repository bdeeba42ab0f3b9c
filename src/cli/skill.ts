/** `skill install`: copies the package's Agent Skill to where coding agents look for skills. */
import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { ScreenControlError } from '../protocol/errors.js';
import { errnoOf, readIfExists } from '../util/files.js';
import { print } from './output.js';

const NAME = 'screen-control';
const SOURCE = new URL(`../../skills/${NAME}/SKILL.md`, import.meta.url);
/** Claude Code reads the first. Codex, Gemini CLI and others read the second. */
const USUAL_FOLDERS = ['.claude', '.agents'];
/** The hash of what was installed, which tells an older version from a person's edits. */
const STAMP = '.installed';

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex');

async function refuseIfEdited(folder: string, skill: string): Promise<void> {
  const path = join(folder, 'SKILL.md');
  const present = await readIfExists(path);
  if (present === undefined || present === skill) return;
  if (hashOf(present) === (await readIfExists(join(folder, STAMP)))) return;
  throw new ScreenControlError('OPERATION_FAILED', `${path} has been edited, so nothing was installed.`, {
    remediation: 'Add --force to replace it.',
  });
}

async function copyTo(folder: string, skill: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'SKILL.md'), skill);
  await writeFile(join(folder, STAMP), hashOf(skill));
  print(`Installed ${join(folder, 'SKILL.md')}`);
}

function foldersFor(given: string | undefined): string[] {
  if (given === undefined) return USUAL_FOLDERS.map((name) => join(homedir(), name, 'skills', NAME));
  const path = resolve(given);
  return [basename(path) === NAME ? path : join(path, NAME)];
}

export async function installSkill(given: string | undefined, { force }: { force?: boolean }): Promise<void> {
  const skill = await readFile(SOURCE, 'utf8');
  const folders = foldersFor(given);
  try {
    if (!force) for (const folder of folders) await refuseIfEdited(folder, skill);
    for (const folder of folders) await copyTo(folder, skill);
  } catch (error) {
    if (error instanceof ScreenControlError) throw error;
    const { path } = error as NodeJS.ErrnoException;
    throw new ScreenControlError('STORAGE_FAILED', `${path} could not be written (${errnoOf(error)}).`, {
      remediation: 'Name a folder that you may write to.',
    });
  }
}
