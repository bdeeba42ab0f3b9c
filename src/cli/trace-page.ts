/** The trace as one page that needs no other file and runs no script. */
import type { TraceEffect, TraceEntry, TraceStep } from '../protocol/operations/trace.js';

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const STYLE = `
:root { color-scheme: light dark; font: 15px / 1.45 system-ui, sans-serif; }
body { max-width: 1320px; margin: auto; padding: 16px; overflow-wrap: anywhere; }
article { padding: 10px 0; border-top: 1px solid #8884; }
h2, p, figure { margin: 0; font-size: inherit; font-weight: normal; }
ol > li { margin-top: 12px; }
time, figcaption, .hint { opacity: 0.75; font-size: 13px; }
.problem { color: light-dark(#c42525, #ff8a8a); }
.pictures { display: grid; grid-template-columns: 1fr 1fr; gap: 8px; margin-top: 6px; }
figure:focus { grid-column: 1 / -1; outline: none; }
.picture { position: relative; outline: 1px solid #8888; cursor: zoom-in; }
img { display: block; width: 100%; }
.mark { position: absolute; width: 20px; height: 20px; border: 3px solid #f76707; border-radius: 50%; translate: -50% -50%; }`;

const TIME = { dateStyle: 'medium', timeStyle: 'long' } as const;

type Pictures = ReadonlyMap<string, Buffer>;

const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** Nothing for no text. */
function textIn(tag: string, text: string | undefined, style = ''): string {
  return text ? `<${tag} class="${style}">${escaped(text)}</${tag}>` : '';
}

function figure(caption: string, jpeg: Buffer | undefined, marks: number[][] = []): string {
  if (!jpeg) return '<span></span>';
  const image = `<img alt="${caption}" loading="lazy" src="data:image/jpeg;base64,${jpeg.toString('base64')}">`;
  const rings = marks.map(([x = 0, y = 0]) => `<span class="mark" style="left:${100 * x}%;top:${100 * y}%"></span>`);
  return `<figure tabindex="0"><div class="picture">${image}${rings.join('')}</div><figcaption>${caption}</figcaption></figure>`;
}

function effect({ before = '', after = '', marks, changes = [] }: TraceEffect, pictures: Pictures): string {
  const lines = changes.map((line) => textIn('p', line, 'hint')).join('');
  if (!pictures.has(before) && !pictures.has(after)) return lines;
  const figures = figure('Before', pictures.get(before), marks) + figure('After', pictures.get(after));
  return `${lines}<div class="pictures">${figures}</div>`;
}

function stepItem(step: TraceStep, pictures: Pictures): string {
  const heading = `<p>${textIn('strong', step.do)} ${escaped(step.target)}</p>`;
  const result = textIn('p', step.result, step.outcome === 'failed' ? 'problem' : '');
  return `<li>${heading}${textIn('p', step.window && `Window: ${step.window}`, 'hint')}${result}${effect(step, pictures)}</li>`;
}

function article(entry: TraceEntry, pictures: Pictures): string {
  const { time, who, what, outcome, reason, particulars, window, steps = [], changes = [] } = entry;
  return [
    `<article><h2>${textIn('time', new Date(time).toLocaleString('en-GB', TIME))} ${textIn('strong', who)} ${escaped(what)}</h2>`,
    textIn('p', reason && `${outcome === 'refused' ? 'Refused' : 'Failed'}: ${reason}`, 'problem'),
    textIn('p', window && `Window: ${window}`, 'hint'),
    steps.length > 0
      ? `<ol>${steps.map((step) => stepItem(step, pictures)).join('\n')}</ol>`
      : textIn('p', particulars, 'hint'),
    textIn('p', changes.length > 0 ? 'Altogether' : undefined),
    `${effect(entry, pictures)}</article>`,
  ].join('');
}

export function tracePage(entries: readonly TraceEntry[], pictures: Pictures): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width">
<title>What agents did</title>
<style>${STYLE}</style>
<h1>What agents did</h1>
${entries.map((entry) => article(entry, pictures)).join('\n') || '<p>Nothing has happened yet.</p>'}
</html>
`;
}
