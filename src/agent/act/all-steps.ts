/** Loads every file of `agent/steps`, so that a new step needs no entry in any list. */
import { readdirSync } from 'node:fs';
import type { StepRecord } from './step-record.js';

const FOLDER = new URL('../steps/', import.meta.url);
/** The tests run the source, and the server the build, which also has `.d.ts` files. */
const MODULE = /^[\w-]+\.[jt]s$/;

async function loadRecord(file: string): Promise<StepRecord> {
  const record: StepRecord | undefined = (await import(/* @vite-ignore */ new URL(file, FOLDER).href)).default;
  if (record?.name === file.slice(0, -3).replaceAll('-', '_')) return record;
  throw new Error(`agent/steps/${file} must have as its default export a defineStep({...}) named like the file.`);
}

const files = readdirSync(FOLDER).filter((name) => MODULE.test(name));

export const STEPS: readonly StepRecord[] = await Promise.all(files.sort().map(loadRecord));

export const STEP_NAMES = STEPS.map(({ name }) => name) as [string, ...string[]];

/** For a step that has passed `parseSteps`. */
export function recordOf(step: { do: string }): StepRecord {
  return STEPS.find(({ name }) => name === step.do) as StepRecord;
}
