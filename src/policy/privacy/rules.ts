import type { ProcessInfo } from '../../platform/host.js';
import { caseless } from '../../util/caseless.js';
import type { Policy, PrivateRule } from '../policy.js';
import { namesProgram, ruleCovers } from '../program-names.js';
import { holdsPasswords, isOwnPage, isPrivateByDefault, showsNotifications } from './defaults.js';

/** Why a window is private: `private_windows` names it, it is so by default, or `only_windows` leaves it out. */
export type Reason = 'named' | 'default' | 'unlisted';

export interface WindowFacts {
  title: string;
  className: string;
  pid: number;
  program: ProcessInfo | undefined;
}

/** Titles have no-break spaces and direction marks that nobody can see or type. */
const plain = (text: string): string => caseless(text.normalize('NFKC').replace(/\p{Cf}/gu, '')).replace(/\s+/g, ' ');

function titleMatches(title: string, pattern: string): boolean {
  const text = plain(title);
  let from = 0;
  return plain(pattern)
    .split('*')
    .every((part) => {
      const at = text.indexOf(part, from);
      from = at + part.length;
      return at !== -1;
    });
}

export function matches({ title, process }: PrivateRule, window: WindowFacts, ifProgramUnknown = false): boolean {
  if (title && !titleMatches(window.title, title)) return false;
  if (!process) return true;
  return window.program ? ruleCovers(process, window.program) : ifProgramUnknown;
}

/** One policy's word on windows. Only `private_windows` binds the person. */
export class WindowRules {
  constructor(
    readonly policy: Policy,
    readonly isForPerson: boolean,
  ) {}

  get namesWindows(): boolean {
    return this.policy.privateWindows.length > 0;
  }

  get confines(): boolean {
    return this.only !== undefined;
  }

  /** The owner has asked for privacy, so what cannot be told apart is hidden. The defaults alone never lock a desktop. */
  get isStrict(): boolean {
    return this.namesWindows || this.confines;
  }

  get hidesNothing(): boolean {
    return this.isForPerson && !this.namesWindows;
  }

  private get only(): PrivateRule[] | undefined {
    return this.isForPerson ? undefined : this.policy.onlyWindows;
  }

  /** `line` is a window, followed by those that it is a dialog of. */
  reasonFor(line: WindowFacts[]): Reason | undefined {
    // A titled window whose program cannot be named might be the one that is meant.
    const isNamed = (window: WindowFacts): boolean =>
      this.policy.privateWindows.some((rule) => matches(rule, window, window.title !== ''));
    if (line.some(isNamed)) return 'named';
    if (!this.isForPerson && line.some((window) => this.staysPrivate(window, line))) return 'default';
    const isListed = this.only?.some((rule) => line.some((window) => matches(rule, window))) ?? true;
    return isListed ? undefined : 'unlisted';
  }

  /** For things that are known only by their title. */
  isPrivateTitle(text: string): boolean {
    if (this.policy.privateWindows.some(({ title, process }) => title && !process && titleMatches(text, title)))
      return true;
    const isLifted = this.policy.publicWindows.some(({ title }) => !title || titleMatches(text, title));
    return !this.isForPerson && !isLifted && isOwnPage(plain(text));
  }

  /** Whether a program is private even while it shows no window. */
  isPrivateProgram(program: ProcessInfo): boolean {
    if (namesProgram(this.policy.privateWindows, program)) return true;
    return !this.isForPerson && holdsPasswords(program) && !namesProgram(this.policy.publicWindows, program);
  }

  /** Whether `only_windows` allows all of a program, whatever its titles. */
  listsProgram(program: ProcessInfo): boolean {
    return (
      !this.only ||
      namesProgram(
        this.only.filter(({ title }) => !title),
        program,
      )
    );
  }

  /** A public window frees its own dialogs, but not a password prompt that another program puts over it. */
  private staysPrivate({ title, className, pid, program }: WindowFacts, line: WindowFacts[]): boolean {
    const mayQuoteNamed = this.namesWindows && showsNotifications(program);
    if (!mayQuoteNamed && !isPrivateByDefault(plain(title), className, program)) return false;
    const own = line.filter((window) => window.pid === pid);
    return !this.policy.publicWindows.some((rule) => own.some((window) => matches(rule, window)));
  }
}
