import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Api } from '../support/api.js';
import type { Desktop } from '../support/desktop.js';
import { Driver } from './driver.js';
import { windowWithTree } from './tree.js';

/** No greeting, no tip and no offer to recover what an earlier test left open. */
const SETTINGS = [
  ['Office.Common/Misc', 'ShowTipOfTheDay', 'false'],
  ['Office.Common/Misc', 'FirstRun', 'false'],
  ['Setup/Product', 'ooSetupLastVersion', '99.9'],
  ['Office.Recovery/RecoveryInfo', 'Enabled', 'false'],
];

export async function writeSettings({ home }: Desktop): Promise<void> {
  const folder = join(home, '.config/libreoffice/4/user');
  const items = SETTINGS.map(
    ([path, name, value]) =>
      `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`,
  );
  await mkdir(folder, { recursive: true });
  const settings = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${items.join('')}</oor:items>`;
  await writeFile(join(folder, 'registrymodifications.xcu'), settings);
}

/** A flat OpenDocument file, which is plain XML before and after it is saved. */
function flatDocument(kind: 'text' | 'spreadsheet', body: string): string {
  const spaces = ['office', 'text', 'table'].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const type = `office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${kind}"`;
  const content = `<office:body><office:${kind}>${body}</office:${kind}></office:body>`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<office:document ${spaces.join(' ')} ${type}>${content}</office:document>`;
}

async function openDocument(desktop: Desktop, api: Api, name: string, content: string) {
  const file = join(desktop.home, name);
  await writeSettings(desktop);
  await writeFile(file, content);
  desktop.launch('soffice', ['--norestore', '--nologo', '--nolockcheck', file]);
  return { file, window: new Driver(api, await windowWithTree(api, name, /via=accessibility/)) };
}

/** In LibreOffice Writer. The text must be free of XML's special characters. */
export function openText(desktop: Desktop, api: Api, paragraphs: string[]) {
  const body = paragraphs.map((paragraph) => `<text:p>${paragraph}</text:p>`).join('');
  return openDocument(desktop, api, 'letter.fodt', flatDocument('text', body));
}

/** In LibreOffice Calc. The text must be free of XML's special characters. */
export function openSheet(desktop: Desktop, api: Api, rows: (string | number)[][]) {
  const cell = (value: string | number): string =>
    typeof value === 'number'
      ? `<table:table-cell office:value-type="float" office:value="${value}"/>`
      : `<table:table-cell><text:p>${value}</text:p></table:table-cell>`;
  const body = rows.map((row) => `<table:table-row>${row.map(cell).join('')}</table:table-row>`).join('');
  const table = `<table:table table:name="Sheet1">${body}</table:table>`;
  return openDocument(desktop, api, 'stock.fods', flatDocument('spreadsheet', table));
}
