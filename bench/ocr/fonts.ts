// Fonts for the programs of the benchmark. Installed on the system, they would change every other test's desktop.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { root, run } from '../../scripts/lib/run.mjs';

const FOLDER = join(root, '.cache', 'ocr-fonts');
const PACKAGES = [
  'fonts-noto-core',
  'fonts-dejavu-core',
  'fonts-freefont-ttf',
  'fonts-tlwg-loma-ttf',
  'fonts-lohit-deva',
];
const OTHER_SCRIPTS = 'Arabic Hebrew Thai Devanagari Tamil Bengali Georgian Khmer Ethiopic'.split(' ');

/** Each list is tried in order. No model of ours was trained on Loma, Lohit or FreeSans. */
const FAMILIES = {
  noto: ['Noto Sans', ...OTHER_SCRIPTS.map((script) => `Noto Sans ${script}`)],
  debian: ['DejaVu Sans', 'Loma', 'Lohit Devanagari', 'FreeSans', 'Noto Sans Khmer'],
  free: ['FreeSans', 'FreeSerif'],
};

export type Fonts = keyof typeof FAMILIES;

async function unpack(): Promise<void> {
  const partial = `${FOLDER}.partial`;
  await rm(partial, { recursive: true, force: true });
  await mkdir(partial, { recursive: true });
  run('apt-get', ['download', '-qq', ...PACKAGES], { cwd: partial });
  for (const file of await readdir(partial)) run('dpkg-deb', ['--extract', file, '.'], { cwd: partial });
  await rename(partial, FOLDER);
}

/** A value for FONTCONFIG_FILE, with which every program draws in these fonts, whichever it asks for. */
export async function fontSettings(fonts: Fonts): Promise<string> {
  if (!existsSync(FOLDER)) await unpack();
  const edit = (name: string, value: string): string =>
    `<match target="pattern"><edit name="${name}" mode="assign" binding="strong">${value}</edit></match>`;
  const settings = [
    `<dir>${FOLDER}/usr/share/fonts</dir><cachedir>${FOLDER}/cache</cachedir>`,
    edit('family', FAMILIES[fonts].map((family) => `<string>${family}</string>`).join('')),
    edit('hintstyle', '<const>hintslight</const>'),
  ];
  const file = join(FOLDER, `${fonts}.conf`);
  await writeFile(file, `<fontconfig>${settings.join('')}</fontconfig>`);
  return file;
}
