// npm run bench:ocr -- [--screens DIR] [--alone] [--programs] [--labels]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { printTable } from '../lib/measure.js';
import { drawLabels, fateOfLabel, LABEL_FATES } from './labels.js';
import { serverMegabytesAfter } from './memory.js';
import { openPages, PAGE_PACKAGES } from './pages.js';
import { loadPrograms, PROGRAM_PACKAGES, READABLE } from './programs.js';
import { type Result, readWithRapidOcr, screenControl } from './readers.js';
import { type Sample, score, total } from './score.js';
import { loadScreens } from './screens.js';
import { type Fate, fatesOf, scoreWords } from './scripts.js';
import { type Language, TEXTS } from './texts.js';

export const packages = [...PAGE_PACKAGES, ...PROGRAM_PACKAGES];

const COLUMNS = ['Recall %', 'Precision %', 'CPU ms', 'RapidOCR: recall %', 'precision %', 'CPU ms', 'CPU ratio'];
const CHANGES = {
  'One line changed': `document.querySelector('p span').textContent = 'Saved 3 items to the shared folder'`,
  'Scrolled by 57 px': 'scrollBy(0, 57)',
};

interface Outcome {
  sample: Sample;
  result: Result;
}

interface Comparison {
  ours: Outcome[];
  rapid: Outcome[];
}

async function inTurn<T, R>(inputs: readonly T[], work: (input: T) => Promise<R>): Promise<R[]> {
  const outputs: R[] = [];
  for (const input of inputs) outputs.push(await work(input));
  return outputs;
}

async function drawPages() {
  const { draw, close } = await openPages();
  const everyModel = ['en', 'zh', 'ja', 'ko'] as const;
  try {
    return {
      languages: await inTurn(Object.keys(TEXTS) as Language[], draw),
      long: await draw('en', { sections: 12 }),
      changes: await inTurn(Object.entries(CHANGES), async ([name, change]) => {
        return { ...(await draw('en', { sections: 12, change })), name };
      }),
      // At a scale of their own, so that no line of theirs is met again.
      warmUps: await inTurn(everyModel, (language) => draw(language, { scale: 1.1, height: 300, sections: 2 })),
      large: await inTurn(everyModel, (language) => draw(language, { scale: 2, sections: language === 'en' ? 8 : 2 })),
    };
  } finally {
    await close();
  }
}

/** A new reader sees `before`, which loads its models, and then the samples. */
async function compare(samples: Sample[], before: Sample[], alone: boolean): Promise<Comparison> {
  const reader = screenControl();
  const ours = await inTurn([...before, ...samples], reader.read).finally(reader.close);
  const paired = (results: Result[]) => results.map((result, index) => ({ result, sample: samples[index] as Sample }));
  return { ours: paired(ours.slice(before.length)), rapid: paired(alone ? [] : await readWithRapidOcr(samples)) };
}

const percent = (share: number): string => (100 * share).toFixed(1);

function summary(outcomes: Outcome[]): { cpuMs: number; cells: (string | number)[] } {
  const { recall, precision } = total(outcomes.map(({ result, sample }) => score(result.items, sample)));
  const cpuMs = outcomes.reduce((sum, { result }) => sum + result.cpuMs, 0) / outcomes.length;
  return { cpuMs, cells: [percent(recall), percent(precision), cpuMs] };
}

function row(name: string, comparison: Comparison, chosen: (sample: Sample) => boolean): (string | number)[] {
  const ours = summary(comparison.ours.filter(({ sample }) => chosen(sample)));
  if (comparison.rapid.length === 0) return [name, ...ours.cells];
  const rapid = summary(comparison.rapid.filter(({ sample }) => chosen(sample)));
  return [name, ...ours.cells, ...rapid.cells, `1/${Math.floor(rapid.cpuMs / ours.cpuMs)}`];
}

function rows(comparison: Comparison): (string | number)[][] {
  return comparison.ours.map(({ sample }) => {
    return row(sample.name + (sample.heldOut ? ' (held out)' : ''), comparison, (each) => each === sample);
  });
}

function wordCells(outcomes: Outcome[]): string[] {
  const { labelled, recall, precision } = total(outcomes.map(({ result, sample }) => scoreWords(result.items, sample)));
  return [String(labelled), percent(recall), percent(precision)];
}

function fateCells(outcomes: Outcome[]): string[] {
  const fates = outcomes.flatMap(({ result, sample }) => fatesOf(result.items, sample));
  const share = (fate: Fate): string => percent(fates.filter((each) => each === fate).length / fates.length);
  return fates.length > 0 ? [String(fates.length), share('reported'), share('nonsense')] : ['0', '', ''];
}

/** RapidOCR reads none of these scripts. */
async function printPrograms(): Promise<void> {
  const { ours } = await compare(await loadPrograms(), [], true);
  const languageOf = ({ sample }: Outcome): string => sample.name.slice(0, 2);
  const table = (isReadable: boolean, cells: (outcomes: Outcome[]) => string[]) =>
    [...new Set(ours.map(languageOf))]
      .filter((language) => READABLE.some((locale) => locale.startsWith(language)) === isReadable)
      .map((language) => {
        const own = ours.filter((each) => languageOf(each) === language);
        const parts = [false, true].map((heldOut) => own.filter(({ sample }) => sample.heldOut === heldOut));
        return [language, ...parts.flatMap(cells), summary(own).cpuMs];
      });
  const head = (unit: string, ...rates: string[]): string[] => {
    return ['', `Tuned on: ${unit}`, ...rates, `Held out: ${unit}`, ...rates, 'CPU ms'];
  };
  printTable('Programs in other scripts', head('words', 'recall %', 'precision %'), table(true, wordCells));
  printTable('Programs in unreadable scripts', head('lines', 'reported %', 'nonsense %'), table(false, fateCells));
}

async function printLabels(): Promise<void> {
  const { ours } = await compare(await drawLabels(), [], true);
  const table = [...new Set(ours.map(({ sample }) => sample.name))].map((kind) => {
    const own = ours.filter(({ sample }) => sample.name === kind);
    const fates = own.map(({ result, sample }) => fateOfLabel(result.items, sample));
    return [kind, ...LABEL_FATES.map((fate) => String(fates.filter((each) => each === fate).length))];
  });
  printTable('Labels that stand alone', ['', ...LABEL_FATES], table);
}

export async function run(args: string[]): Promise<void> {
  const flag = { type: 'boolean', default: false } as const;
  const options = { screens: { type: 'string' }, alone: flag, programs: flag, labels: flag } as const;
  const { screens: folder, alone, programs: onlyPrograms, labels: onlyLabels } = parseArgs({ args, options }).values;
  const screens = folder ? await loadScreens(folder) : [];
  console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node.js ${process.version}`);
  if (!onlyLabels) await printPrograms();
  if (!onlyPrograms) await printLabels();
  if (onlyPrograms || onlyLabels) return;
  const pages = await drawPages();
  const head = ['', ...COLUMNS.slice(0, alone ? 3 : undefined)];

  if (folder) {
    const real = await compare(screens, pages.warmUps, alone);
    printTable('Real screens', head, [
      ...rows(real),
      row('**Tuned on**', real, ({ heldOut }) => !heldOut),
      row('**Held out**', real, ({ heldOut }) => heldOut === true),
      row('**All**', real, () => true),
    ]);
  }
  printTable('Generated pages', head, rows(await compare(pages.languages, pages.warmUps, alone)));
  const changes = await inTurn(pages.changes, (change) => compare([change], [...pages.warmUps, pages.long], alone));
  printTable('A page that was read before', head, changes.flatMap(rows));
  const megabytes = await serverMegabytesAfter(pages.large);
  const memory = pages.large.map(({ name }, index) => [name, megabytes[index] as number]);
  printTable("Memory of all the server's processes", ['After 4K pages, in turn', 'MB'], memory);
}
