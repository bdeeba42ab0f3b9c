/** A person who breaks in on the agents now and then, to write a note in a window of their own. */
import assert from 'node:assert/strict';
import { sleep } from '../../src/util/async.js';
import type { Api } from '../../tests/support/api.js';
import type { Desktop } from '../../tests/support/desktop.js';
import { Person } from '../../tests/support/person.js';
import { openGtkReceiver, type Receiver } from '../../tests/support/receiver.js';
import { type Press, pressesDuring } from './x-probe.js';

/** Agents wait for a second after the person's last key. */
const STILL_MS = 900;
/** How long after a visit a request may still be refused for it. */
const AFTERMATH_MS = 2000;

/** The agents' presses that were on their way at the person's first. Any from their second until they are still is a fault. */
function latePresses(presses: Press[]): Press[] {
  const theirs = presses.filter(({ isPersons }) => isPersons);
  const [tap, second] = theirs as [Press, Press];
  const stillAt = (theirs.at(-1) as Press).time + STILL_MS;
  const late = presses.slice(presses.indexOf(tap)).filter(({ isPersons, time }) => !isPersons && time < stillAt);
  const tooLate = late.find(({ time }) => time >= second.time);
  assert.ok(!tooLate, `An agent still pressed something ${(tooLate?.time ?? 0) - tap.time} ms after the person's tap.`);
  return late.map((press) => ({ ...press, time: press.time - tap.time }));
}

export class NoteTaker {
  /** Characters of an agent's that were on their way when the person took the focus, and so came to their window. */
  strays = 0;
  private visits = 0;
  private lastVisitEnd = Number.NEGATIVE_INFINITY;
  /** Timed from the tap. */
  private readonly late: Press[] = [];
  /** How often they had to tap again: their tap came with a key that an agent held, or just before an agent's click. */
  private readonly secondTaps = { held: 0, overtaken: 0 };
  private notes: Receiver | undefined;
  private hwnd = 0;

  /** Their window lies to the right of `x`. */
  constructor(
    private readonly desktop: Pick<Desktop, 'env' | 'launch' | 'run'>,
    private readonly x: number,
  ) {}

  async open(api: Api): Promise<void> {
    await this.close();
    this.notes = await openGtkReceiver(this.desktop.env, { title: 'Notes', at: { x: this.x, y: 0 } });
    this.hwnd = (await api.window('Notes')).hwnd;
  }

  /** Whether they can be why a request that was sent at this time was refused. */
  wasActiveSince(time: number): boolean {
    return time < this.lastVisitEnd + AFTERMATH_MS;
  }

  /** With no warning they tap their window and type. */
  async visit(): Promise<void> {
    const note = `z${++this.visits}z`;
    let held: string[] = [];
    this.lastVisitEnd = Number.POSITIVE_INFINITY;
    const presses = await pressesDuring(this.desktop.env, async () => {
      held = await new Person(this.desktop).tapAndType(this.hwnd, { x: this.x + 100, y: 150 }, note);
      await sleep(STILL_MS);
    });
    this.lastVisitEnd = performance.now();
    const late = latePresses(presses);
    this.late.push(...late);
    const taps = presses.filter(({ isPersons, isButton }) => isPersons && isButton).length;
    if (taps > 1) {
      assert.ok(held.length > 0 || late.some(({ isButton }) => isButton), 'The focus was taken from the person.');
      this.secondTaps[held.length > 0 ? 'held' : 'overtaken']++;
    }
    await this.checkArrival(note, taps, late.length);
  }

  /** Gives sentences for the report. */
  async check(): Promise<string> {
    const { visits, late, strays, secondTaps, notes } = this;
    // The agents' Shift names no window, so it rightly goes to the one in which the person has left the focus.
    const aimed = (await notes?.settle())?.input.filter((event) => !event.endsWith(' Shift'));
    assert.deepEqual(aimed, [], "Input came to the person's window while they were away.");
    const latest = Math.max(0, ...late.map(({ time }) => time));
    return [
      `The person broke in ${visits} times, and all their input arrived.`,
      `${late.length} presses of an agent were on their way, and came at most ${latest} ms after a tap; ${strays} of them to the person's window.`,
      `They tapped again ${secondTaps.held} times as an agent held Shift, and ${secondTaps.overtaken} times as its click followed theirs.`,
    ].join('\n');
  }

  async close(): Promise<void> {
    await this.notes?.close();
  }

  private async checkArrival(note: string, taps: number, mostStrays: number): Promise<void> {
    const notes = await (this.notes as Receiver).settle();
    const { text, input, events } = notes;
    notes.clear();
    const strays = text.length - note.length;
    const hasAll = text.endsWith(note) && input.filter((event) => event === 'down mouse:left').length === taps;
    assert.ok(
      hasAll && strays <= mostStrays,
      `The person typed ${note}, and their window got ${JSON.stringify(events)}.`,
    );
    this.strays += strays;
  }
}
