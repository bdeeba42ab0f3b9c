// Real programs in other languages, with the words and boxes that their accessibility trees give.
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { root, say } from '../../scripts/lib/run.mjs';
import type { Box } from '../../src/ocr/types.js';
import { findProgram } from '../../src/platform/posix/host.js';
import { poll } from '../../src/util/async.js';
import { writeSettings } from '../../tests/programs/office.js';
import type { Api, ListedWindow } from '../../tests/support/api.js';
import { Desktop } from '../../tests/support/desktop.js';
import { startServer } from '../../tests/support/server.js';
import { type Fonts, fontSettings } from './fonts.js';
import { centreOf, type Labels, type Line, overlap, type Sample } from './score.js';
import { loadScreens } from './screens.js';

export const READABLE = ['el_GR', 'vi_VN', 'ar_EG', 'he_IL', 'th_TH', 'hi_IN'];

const languageOf = (locale: string): string => locale.slice(0, 2);

export const PROGRAM_PACKAGES = [
  ...'locales-all chromium-l10n mousepad libreoffice-writer libreoffice-calc libreoffice-gtk3'.split(' '),
  ...'python3-gi gir1.2-atspi-2.0 zenity'.split(' '),
  ...[...READABLE, 'ka', 'km'].map((locale) => `libreoffice-l10n-${languageOf(locale)}`),
];

const FOLDER = join(root, '.cache', 'ocr-programs');
const PATIENCE_MS = 120_000;
/** Runs in the page. The tree of Chromium's settings lacks most captions, and has hints that are not drawn. */
const UNHIDE = `(function unhide(root) {
    for (const each of root.querySelectorAll('*')) {
      each.removeAttribute('aria-hidden');
      if (getComputedStyle(each).clip !== 'auto') each.setAttribute('aria-hidden', 'true');
      if (each.shadowRoot) unhide(each.shadowRoot);
    }
  })(document)`;

async function until<T>(what: string, probe: () => Promise<T | false | undefined>): Promise<T> {
  const result = await poll(probe, { timeoutMs: PATIENCE_MS });
  if (!result) throw new Error(`Gave up waiting for ${what}.`);
  return result;
}

interface Stage {
  desktop: Desktop;
  api: Api;
  /** The desktop's, with a language and fonts. */
  env: NodeJS.ProcessEnv;
  /** Keeps the window in front, once its text stands still. */
  keep(name: string): Promise<void>;
}

function launch({ desktop, env }: Stage, ...command: string[]): void {
  desktop.launch('env', [...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...command]);
}

function windowInFront(api: Api, wanted = (_: ListedWindow) => true): Promise<ListedWindow> {
  const find = async () => (await api.windows()).find((window) => window.focused && wanted(window));
  return until('a window', find);
}

const settings = (...pages: string[]) =>
  async function show(stage: Stage): Promise<void> {
    const browser = await chromium.launchPersistentContext('', {
      executablePath: await findProgram('chromium', process.env),
      args: ['--force-renderer-accessibility', '--disable-gpu', '--test-type', '--app=data:,', '--start-maximized'],
      env: stage.env as Record<string, string>,
      colorScheme: stage.env.GTK_THEME ? 'dark' : 'light',
      headless: false,
      viewport: null,
    });
    const [page] = browser.pages();
    try {
      for (const name of pages) {
        await page?.goto(`chrome://settings/${name}`, { waitUntil: 'networkidle' });
        await page?.evaluate(UNHIDE);
        await stage.keep(`chromium-${name}`);
      }
    } finally {
      await browser.close();
    }
  };

/** The dialog that `keys` open in a part of LibreOffice. */
const office = (part: string, keys: string[]) =>
  async function show(stage: Stage): Promise<void> {
    await writeSettings(stage.desktop);
    launch(stage, 'soffice', '--norestore', '--nologo', '--nolockcheck', `--${part}`);
    const main = await windowInFront(stage.api, ({ title }) => title.toLowerCase().includes(part));
    await steadyText(stage.desktop);
    await stage.api.post('/api/key', { action: 'hotkey', keys });
    await windowInFront(stage.api, ({ hwnd }) => hwnd !== main.hwnd);
    await stage.keep(part);
  };

const gtk = (program: string, option: string) =>
  async function show(stage: Stage): Promise<void> {
    launch(stage, program, option);
    await stage.keep(program);
  };

interface Scene {
  show(stage: Stage): Promise<void>;
  locales: string[];
  fonts: Fonts;
  dark?: boolean;
}

const IN_CHROMIUM = [...READABLE, 'ta_IN', 'bn_IN', 'am_ET'];
const SCENES: Scene[] = [
  { show: settings('appearance', 'languages'), locales: IN_CHROMIUM, fonts: 'noto' },
  { show: settings('privacy'), locales: READABLE, fonts: 'debian', dark: true },
  { show: office('writer', ['alt', 'f12']), locales: [...READABLE, 'ka_GE', 'km_KH'], fonts: 'debian' },
  { show: settings('accessibility', 'performance'), locales: IN_CHROMIUM, fonts: 'noto', dark: true },
  { show: office('calc', ['ctrl', 'p']), locales: [...READABLE, 'ka_GE', 'km_KH'], fonts: 'noto', dark: true },
  { show: gtk('mousepad', '--preferences'), locales: READABLE.filter((each) => each !== 'hi_IN'), fonts: 'debian' },
  { show: gtk('zenity', '--file-selection'), locales: [...READABLE, 'ka_GE'], fonts: 'debian' },
];
/** These screens were kept out of all tuning. */
const HELD_OUT = /accessibility|performance|calc|mousepad/;

type ShownLine = Line & { isUnsure: boolean };

async function steadyText(desktop: Desktop): Promise<ShownLine[]> {
  let before = '';
  const read = async (): Promise<ShownLine[] | false> => {
    const now = await desktop.run('/usr/bin/python3', [join(root, 'bench', 'ocr', 'shown_text.py')]).catch(() => '[]');
    const [lines, isSteady] = [JSON.parse(now), now === before];
    before = now;
    return isSteady && lines.length > 3 && lines;
  };
  return until('the text to stand still', read);
}

/** Without the window's frame, whose title no tree places. */
async function keep(desktop: Desktop, api: Api, file: string): Promise<void> {
  const shown = await steadyText(desktop);
  const { hwnd } = await windowInFront(api);
  const { b64, shows } = await api.get(`/api/window/capture?hwnd=${hwnd}&client=1&format=base64`);
  const within = ([x, y, width, height]: Box): Box => [x - shows[0], y - shows[1], width, height];
  const unsure = shown.filter(({ isUnsure }) => isUnsure).map(({ box }) => box);
  const sure = shown.filter(({ box }) => !unsure.some((area) => overlap(centreOf(box), area)));
  const labels: Labels = {
    lines: sure.map(({ text, box }) => ({ text, box: within(box) })),
    ignore: unsure.map(within),
  };
  await writeFile(`${file}.png`, Buffer.from(b64, 'base64'));
  await writeFile(`${file}.json`, JSON.stringify(labels));
}

async function takePictures(folder: string): Promise<void> {
  const desktop = await Desktop.start({ width: 1280, height: 900 });
  const server = await startServer({ env: desktop.env });
  const { api } = server;
  try {
    for (const { show, locales, fonts, dark } of SCENES) {
      for (const locale of locales) {
        const language = languageOf(locale);
        const look = { FONTCONFIG_FILE: await fontSettings(fonts), ...(dark && { GTK_THEME: 'Adwaita:dark' }) };
        const env = { ...desktop.env, ...look, LANG: `${locale}.UTF-8`, LC_ALL: `${locale}.UTF-8`, LANGUAGE: language };
        await show({ desktop, api, env, keep: (name) => keep(desktop, api, join(folder, `${language}-${name}`)) });
        await desktop.clear();
        await until('an empty desktop', async () => (await api.windows()).length === 0);
        await rm(join(desktop.home, '.config', 'libreoffice'), { recursive: true, force: true });
      }
    }
  } finally {
    await server.close();
    await desktop.close();
  }
}

/** Each sample's name starts with its language. The pictures are taken once, and kept in `.cache`. */
export async function loadPrograms(): Promise<Sample[]> {
  if (!existsSync(FOLDER)) {
    say('Taking pictures of programs in eleven languages...');
    await mkdir(`${FOLDER}.partial`, { recursive: true });
    await takePictures(`${FOLDER}.partial`);
    await rename(`${FOLDER}.partial`, FOLDER);
  }
  return (await loadScreens(FOLDER)).map((sample) => ({ ...sample, heldOut: HELD_OUT.test(sample.name) }));
}
