import { mkdir, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { generate } from './generate.js';
import type { Job } from './plan.js';
import { type Played, Player } from './play.js';
import { Rig } from './rig.js';
import type { Scene } from './scene.js';
import type { Trial } from './trial.js';

const FOLDER = fileURLToPath(new URL('../../.cache/bench/', import.meta.url));
const MOST_CHARACTERS = 1500;

function show(title: string, content: unknown): void {
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  console.log(`${title}: ${text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text}`);
}

function printPlayed(scene: Scene, trial: Trial, { exchanges, before, after, faults, ms }: Played): void {
  show('trial', trial);
  const involved = new Set([...trial.touches, ...after.events.map(({ id }) => id)]);
  for (const control of scene.controls) {
    if (involved.has(control.id) || trial.steps.some(({ label }) => label === control.label)) show('control', control);
  }
  for (const { request, reply } of exchanges) {
    show('request', request);
    show('reply', reply.text);
  }
  show('events', after.events.map(({ kind, id }) => `${kind} ${id}`).join(', '));
  for (const part of ['values', 'selections'] as const) {
    const changed = Object.entries(after[part]).filter(([id, now]) => now !== before[part][id]);
    show(`changed ${part}`, Object.fromEntries(changed));
  }
  show(`verdict after ${ms.toFixed(0)} ms`, faults.map(({ kind, why }) => `${kind}: ${why}`).join('\n') || 'right');
}

/** Runs a scene's steps up to one of them, and tells all about that one. True if it was right. */
export async function replay({ origin, trials: selected }: Job, wanted: number): Promise<boolean> {
  const { scene, trials } = generate(origin);
  const trial = trials[wanted];
  if (!trial) throw new Error(`That scene has steps 0 to ${trials.length - 1}.`);
  const rig = await Rig.start(origin.toolkit);
  try {
    const player = new Player(rig, scene);
    for (const index of selected) if (index < wanted) await player.play(trials[index] as Trial).catch(console.log);
    const played = await player.play(trial).catch(console.log);
    if (played) printPlayed(scene, trial, played);
    const { body } = await rig.api.tryPost('/api/look', { boxes: true });
    console.log(`a look afterwards: ${body.text ?? body.error}`);
    const picture = `${FOLDER}truth-${origin.toolkit}-${origin.scene}-${wanted}.jpg`;
    await mkdir(FOLDER, { recursive: true });
    await writeFile(picture, await rig.api.get('/api/screenshot'));
    show('the screen afterwards', picture);
    return played?.faults.length === 0;
  } finally {
    await rig.close();
  }
}
