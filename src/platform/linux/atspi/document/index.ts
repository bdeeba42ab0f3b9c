import type { DocumentText, TextLimits } from '../../../document.js';
import type { Element } from '../element.js';
import { isBrowser } from '../toolkits.js';
import { readPage } from './page.js';
import { Reading } from './reading.js';
import { readWidget } from './widgets.js';

async function isInPage(element: Element | undefined): Promise<boolean> {
  return !!element && ((await element.role()) === 'document-web' || isInPage(await element.parent()));
}

export async function readDocument(root: Element, limits: TextLimits, signal: AbortSignal): Promise<DocumentText> {
  const toolkit = await root.programRoot().toolkit();
  const reading = new Reading(toolkit, limits, signal);
  const isPage = isBrowser(toolkit) && (await isInPage(root));
  return reading.finish(await (isPage ? readPage(reading, root) : readWidget(reading, root, true)));
}
