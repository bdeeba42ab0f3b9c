/** A person who breaks in on the agents now and then, to write a note in a window of their own. */
import assert from 'node:assert/strict';
import { sleep } from '../../src/util/async.js';
import type { Api } from '../../tests/support/api.js';
import type { Desktop } from '../../tests/support/desktop.js';
import { Person } from '../../tests/support/person.js';
import { openGtkReceiver, type Receiver } from '../../tests/support/receiver.js';
import { pressesDuring } from './x-probe.js';

/** Agents wait for a second after the person's last key. */
const STILL_MS = 900;
/** How long after a visit a request may still be refused for it. */
const AFTERMATH_MS = 2000;

export class NoteTaker {
  /** Characters of an agent's that were on their way when the person took the focus, and so came to their window. */
  strays = 0;
  private visits = 0;
  private lastVisitEnd = Number.NEGATIVE_INFINITY;
  private latestPressMs = 0;
  private mostLatePresses = 0;
  private notes: Receiver | undefined;

  /** Their window lies to the right of `x`. */
  constructor(
    private readonly desktop: Pick<Desktop, 'env' | 'launch' | 'run'>,
    private readonly x: number,
  ) {}

  async open(api: Api): Promise<void> {
    await this.close();
    this.notes = await openGtkReceiver(this.desktop.env, { title: 'Notes', at: { x: this.x, y: 0 } });
    await api.window('Notes');
  }

  /** Whether they can be why a request that was sent at this time was refused. */
  wasActiveSince(time: number): boolean {
    return time < this.lastVisitEnd + AFTERMATH_MS;
  }

  /** With no warning they tap their window and type. From their second press until they are still, no agent may press anything. */
  async visit(): Promise<void> {
    const notes = this.notes as Receiver;
    const note = `z${++this.visits}z`;
    this.lastVisitEnd = Number.POSITIVE_INFINITY;
    const presses = await pressesDuring(this.desktop.env, async () => {
      await new Person(this.desktop).tapAndType({ x: this.x + 100, y: 150 }, note);
      await sleep(STILL_MS);
    });
    this.lastVisitEnd = performance.now();
    const theirs = presses.filter(({ isPersons }) => isPersons).map(({ time }) => time);
    const [tap = 0, second = 0] = theirs;
    const late = presses
      .slice(presses.findIndex(({ isPersons }) => isPersons))
      .filter(({ isPersons, time }) => !isPersons && time < Math.max(...theirs) + STILL_MS);
    assert.deepEqual(
      late.filter(({ time }) => time >= second).map(({ time }) => time - tap),
      [],
      'An agent went on, this many ms after the tap.',
    );
    this.mostLatePresses = Math.max(this.mostLatePresses, late.length);
    this.latestPressMs = Math.max(this.latestPressMs, ...late.map(({ time }) => time - tap));
    await this.checkArrival(await notes.settle(), note, theirs.length - note.length, late.length);
  }

  /** Gives a sentence for the report. */
  async check(): Promise<string> {
    assert.deepEqual(
      (await this.notes?.settle())?.input,
      [],
      "Input came to the person's window while they were away.",
    );
    const late = `At most ${this.mostLatePresses} presses of an agent followed a tap, the last after ${this.latestPressMs} ms`;
    return `The person broke in ${this.visits} times, and all their input arrived. ${late}, and ${this.strays} characters strayed into their window.`;
  }

  async close(): Promise<void> {
    await this.notes?.close();
  }

  private checkArrival(notes: Receiver, note: string, taps: number, latePresses: number): void {
    const { text, input, events } = notes;
    notes.clear();
    const strays = text.length - note.length;
    assert.ok(
      text.endsWith(note) && strays <= latePresses,
      `The person typed ${note}, and got ${JSON.stringify(text)}. ${latePresses} presses of an agent followed the tap. Their window had ${JSON.stringify(events)}.`,
    );
    assert.equal(
      input.filter((event) => event === 'down mouse:left').length,
      taps,
      `The person's window got ${input}.`,
    );
    this.strays += strays;
  }
}
