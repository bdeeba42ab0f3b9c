/** The batches that have run lately, ready to be saved as a routine. They hold typed text, so they stay in memory. */
import { LRUCache } from 'lru-cache';
import type { Owner } from '../../input/held.js';
import type { WindowInfo } from '../../platform/types.js';
import { type ErrorBody, invalidArgument } from '../../protocol/errors.js';
import type { AnyStep } from '../../protocol/routine.js';
import type { FilledField, FormReading } from '../act/filled-fields.js';
import type { DurableTarget } from './durable-target.js';

/** As many as the trace shows. */
const MOST_BATCHES = 200;
const MOST_CHARACTERS = 8_000_000;

export type KnownWindow = Pick<WindowInfo, 'id' | 'title' | 'owner' | 'isDialog'>;

/** What a field held before a step typed in it. */
export type FieldKind = 'empty line' | 'empty lines' | 'filled line' | 'password';

export interface TypedField {
  id: string;
  name: string;
  kind: FieldKind | undefined;
  /** Its own label, for a step that reached it without one. */
  target: DurableTarget | undefined;
}

export interface DoneStep {
  /** In a routine's form, unless it has a `problem`. */
  step: AnyStep;
  /** Why it cannot be made to last. */
  problem?: ErrorBody | undefined;
  /** Undefined for a step that names its own window, or needs none. */
  ranIn: KnownWindow | undefined;
  endedIn: KnownWindow | undefined;
  /** The batch was taken there by its own request or a ref, which a routine will have to make up for. */
  wasPlaced: boolean;
  /** Those that its text went into, in order. */
  fields?: TypedField[];
  /** The texts that only its target's row has, folded. */
  rowTexts?: string[] | undefined;
}

export interface DoneBatch {
  owner: Owner;
  /** Up to the one at which it stopped. */
  steps: DoneStep[];
  hasStopped: boolean;
  isBackground: boolean;
  /** The title by which the caller named its window. */
  title: string | undefined;
  windowsBefore: KnownWindow[];
  /** Undefined if they could not be listed. */
  windowsAfter: KnownWindow[] | undefined;
  filled: FilledField[];
  /** Undefined if the window was not read at the end. */
  form: FormReading | undefined;
}

export class BatchHistory {
  private readonly batches = new LRUCache<number, DoneBatch>({
    max: MOST_BATCHES,
    maxSize: MOST_CHARACTERS,
    sizeCalculation: (batch) => JSON.stringify(batch).length,
  });
  private count = 0;

  /** Gives its number. */
  add(batch: DoneBatch): number {
    // A copy, as a short piece of a text would keep all of that text alive.
    this.batches.set(++this.count, structuredClone(batch));
    return this.count;
  }

  isLatest(batch: DoneBatch): boolean {
    return this.batches.peek(this.count) === batch;
  }

  /** The oldest first. */
  last(owner: Owner, count: number): DoneBatch[] {
    const own = [...this.batches.values()].filter((batch) => batch.owner === owner).reverse();
    if (own.length >= count) return own.slice(-count);
    const problem =
      own.length === 0 ? 'no batch of yours is remembered' : `the server remembers only ${own.length} of yours`;
    throw invalidArgument('last', problem, 'Run the steps with act first. A restart of the server forgets them.');
  }

  numbered(numbers: readonly number[]): DoneBatch[] {
    return [...new Set(numbers)]
      .sort((a, b) => a - b)
      .map((number) => {
        const batch = this.batches.peek(number);
        if (batch) return batch;
        throw invalidArgument('batches', `batch ${number} is no longer remembered`, 'Run the steps again.');
      });
  }
}
