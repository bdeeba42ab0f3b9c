/** The part of a window's title that will be there next time. */
import { invalidArgument } from '../../protocol/errors.js';

/** A mark of unsaved work, or a count such as "(3)". */
const PASSING = /^[*•●]\s*|\s*[*•●](?=\s|$)|\s*[([]\d+\+?[)\]]|\s*[([](?:modified|edited)[)\]]/gi;
const BEFORE_PROGRAM = /\s[-–—|]\s/;

const longest = (texts: string[]): string => texts.reduce((a, b) => (b.length > a.length ? b : a), '');

/** The longest run of words that every title has. */
function sharedWords(first: string, others: readonly string[]): string {
  const words = first.split(' ').slice(0, 40);
  const runs = words.flatMap((_word, from) =>
    words.slice(from).map((_each, more) => words.slice(from, from + more + 1)),
  );
  const shared = runs.map((run) => run.join(' ')).filter((run) => others.every((title) => title.includes(run)));
  return longest(shared);
}

/**
 * `titles` are those that one window has had, from the time that it is needed on. The program's name alone is not
 * enough, as that would fit the person's own documents too.
 */
export function lastingTitle([first = '', ...later]: readonly string[]): string {
  const parts = first.split(PASSING).map((part) => part.replace(/^[\s\-–—|]+|\s+$/g, ''));
  const start = parts.find((part) => /[\p{L}\p{N}]{2}/u.test(part)) ?? first.trim();
  if (start === '') throw invalidArgument('window', 'has no title by which to find it again');
  const [subject = ''] = start.split(BEFORE_PROGRAM);
  if (later.every((title) => title.includes(start))) return start;
  const shared = sharedWords(subject, later);
  return /\p{L}{3}/u.test(shared) && shared.length * 2 >= subject.length ? shared : start;
}
