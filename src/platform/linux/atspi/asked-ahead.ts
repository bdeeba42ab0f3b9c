/**
 * A walk learns what to ask from each answer, so a deep tree takes dozens of round trips. But it mostly asks what the
 * last walk asked. Those questions are therefore all sent at the start. Only questions are remembered, never answers.
 */
import { LRUCache } from 'lru-cache';
import { ignore } from '../../../util/async.js';
import { Caller, type Target } from '../dbus.js';
import type { Element } from './element.js';

/** More would hold up a program whose tree has changed, with questions that nobody needs. */
const MOST_QUESTIONS = 1000;
const MOST_REMEMBERED = 5 * MOST_QUESTIONS;
/** Chromium's time for all of a table grows with the square of its rows: ten thousand freeze it for seconds. */
const MOST_ROWS = 500;
/** These change nothing in the program. */
const PLAIN_QUESTION = /^Get(|Role|State|Extents|Children|Name|RelationSet|Attributes|Text|Matches|Tree)$/;

type Question = [target: Target, member: string, signature: string | undefined, body: unknown[] | undefined];
type Questions = Map<string, Question>;

interface PastWalk {
  questions: Questions;
  tables: Element[];
}

/** As an element's id. */
const objectOf = ({ destination, path }: Target): string => destination + path;

/** Without those about a table that is long now, as it may have been filled since. The walk asks less of such a one. */
async function affordable({ questions, tables }: PastWalk): Promise<[string, Question][]> {
  const rows = await Promise.all(tables.map((table) => table.childCount().catch(() => Infinity)));
  const long = new Set(tables.filter((_, at) => (rows[at] as number) > MOST_ROWS).map(({ id }) => id));
  return [...questions].filter(([, [target]]) => !long.has(objectOf(target)));
}

/** The calls of one walk. No early answer outlasts it. */
class AskedAhead extends Caller {
  asked: Questions | undefined = new Map();
  readonly answers = new Map<string, Promise<unknown>>();

  constructor(
    private readonly bus: Caller,
    expected: Iterable<[string, Question]>,
  ) {
    super();
    for (const [key, question] of expected) {
      const answer = bus.call(...question);
      answer.catch(ignore);
      this.answers.set(key, answer);
    }
  }

  call<T = void>(target: Target, member: string, signature?: string, body?: unknown[]): Promise<T> {
    if (!this.asked || !PLAIN_QUESTION.test(member)) return this.bus.call(target, member, signature, body);
    const key = `${objectOf(target)} ${target.interface}.${member} ${body}`;
    if (this.asked.size < MOST_QUESTIONS) this.asked.set(key, [target, member, signature, body]);
    return (this.answers.get(key) as Promise<T> | undefined) ?? this.bus.call(target, member, signature, body);
  }
}

export class PastQuestions {
  private readonly byPurpose = new LRUCache<string, PastWalk>({
    maxSize: MOST_REMEMBERED,
    sizeCalculation: ({ questions }) => questions.size + 1,
  });

  constructor(private readonly bus: Caller) {}

  /**
   * Lends `work` a caller that has already asked what the last work for this `purpose` asked. `tablesMet` gives the
   * tables that it came upon, once it is done.
   */
  async askAhead<T>(
    purpose: string,
    work: (caller: Caller) => Promise<T>,
    tablesMet = (): Element[] => [],
  ): Promise<T> {
    const past = this.byPurpose.get(purpose);
    const caller = new AskedAhead(this.bus, past ? await affordable(past) : []);
    try {
      return await work(caller);
    } finally {
      this.byPurpose.set(purpose, { questions: caller.asked ?? new Map(), tables: tablesMet() });
      caller.asked = undefined;
      caller.answers.clear();
    }
  }
}
