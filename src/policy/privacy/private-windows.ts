import { LRUCache } from 'lru-cache';
import { surfaceIdAt } from '../../input/trace.js';
import type { Host, ProcessInfo } from '../../platform/host.js';
import type { Surface, WindowId, WindowInfo, Windows } from '../../platform/types.js';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { caseless } from '../../util/caseless.js';
import { type Point, sameRect } from '../../util/geometry.js';
import type { LivePolicy } from '../live-policy.js';
import type { PrivateRule } from '../policy.js';
import { ruleCovers } from '../program-names.js';

/** Owners can form a ring. */
const MOST_OWNERS = 8;

export interface CheckedSurface extends Surface {
  isPrivate: boolean;
}

type Facts = Pick<WindowInfo, 'id' | 'title' | 'pid' | 'owner'>;

export function privateError(what: string): ScreenControlError {
  return new ScreenControlError('PRIVATE_WINDOW', `${what}.`, {
    remediation: "The computer's owner keeps it from agents. Work in another window, or ask them to do this step.",
  });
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

/** Decides which windows are private. It asks the desktop each time, as a title can change at any moment. */
export class PrivateWindows {
  private readonly programs = new LRUCache<string, ProcessInfo>({ max: 1000 });

  constructor(
    private readonly policy: Pick<LivePolicy, 'current'>,
    private readonly source: Windows | undefined,
    private readonly host: Pick<Host, 'process'>,
  ) {}

  private get rules(): readonly PrivateRule[] {
    return this.policy.current.privateWindows;
  }

  get hasRules(): boolean {
    return this.rules.length > 0;
  }

  get knowsPlaces(): boolean {
    return this.source?.surfaces !== undefined;
  }

  /** By a rule that names no process, for things that are known only by their title. */
  isPrivateTitle(text: string): boolean {
    return this.rules.some(({ title, process }) => title && !process && titleMatches(text, title));
  }

  async isPrivate(window: WindowInfo): Promise<boolean> {
    if (!this.hasRules) return false;
    if (window.root !== window.id) return this.isPrivateId(window.root);
    if (await this.matchesWithOwners(window)) return true;
    // A popup need not name its owner. Finding out is slow, and a window with a title and a frame is no popup.
    const { id, title, rect, client } = window;
    const isFramed = title !== '' && rect !== null && client !== null && !sameRect(rect, client);
    return !isFramed && this.isPrivateSurface(id);
  }

  async isPrivateId(id: WindowId): Promise<boolean> {
    const window = await this.ask((windows) => windows.get(id));
    return window ? this.isPrivate(window) : this.isPrivateSurface(id);
  }

  async refuseWindow(id: WindowId): Promise<void> {
    if (this.hasRules && (await this.isPrivateId(id))) throw privateError(`Window ${id} is private`);
  }

  async refuseFocused(): Promise<void> {
    if (!this.hasRules) return;
    const id = await this.ask((windows) => windows.focused());
    if (id === null) await this.refuseIfAnyUnknown();
    const window = id === null ? undefined : await this.ask((windows) => windows.get(id));
    if (window && (await this.matchesWithOwners(window))) throw privateError('A private window has the focus');
  }

  /** Null stands for a point that is not known. */
  async refusePoint(point: Point | null): Promise<void> {
    if (!this.hasRules) return;
    if (!point || !this.knowsPlaces) return this.refuseIfAnyShows();
    const id = await this.ask((windows) => surfaceIdAt(windows, point));
    if (id !== undefined && (await this.isPrivateId(id)))
      throw privateError(`A private window is at ${point.x},${point.y}`);
  }

  /** For desktops that do not tell where things are drawn. */
  async refuseIfAnyShows(): Promise<void> {
    await this.refuseIfAnyUnknown();
    const shown = (await this.ask((windows) => windows.list())).filter(({ minimized }) => !minimized);
    if (!(await Promise.all(shown.map((window) => this.matchesWithOwners(window)))).includes(true)) return;
    throw privateError('A private window is open, and this desktop does not tell where it is');
  }

  /** The topmost first. A popup that names no owner is private if its program shows a private window. */
  async surfaces(): Promise<CheckedSurface[]> {
    const surfaces = await this.ask(async (windows) => (await windows.surfaces?.()) ?? []);
    const matching = await Promise.all(
      surfaces.map(async (surface) => {
        const window = await this.ask((windows) => windows.get(surface.id));
        return this.matchesWithOwners({ ...surface, title: window?.title ?? '' });
      }),
    );
    const pids = new Set(surfaces.filter(({ pid }, index) => pid > 0 && matching[index]).map(({ pid }) => pid));
    const ordinary = new Set(surfaces.filter(({ popup }) => !popup).map(({ id }) => id));
    const isStray = ({ popup, owner }: Surface): boolean => popup && (owner === null || !ordinary.has(owner));
    return surfaces.map((surface, index) => ({
      ...surface,
      isPrivate: matching[index] === true || (isStray(surface) && pids.has(surface.pid)),
    }));
  }

  private async refuseIfAnyUnknown(): Promise<void> {
    if (await this.ask(async (windows) => (await windows.listsAll?.()) ?? true)) return;
    throw privateError('A window may be open that this desktop does not name, and it could be private').with({
      remediation:
        "Ask the computer's owner to close menus and unlisted windows, or to take private_windows out of policy.json.",
    });
  }

  private async isPrivateSurface(id: WindowId): Promise<boolean> {
    return (await this.surfaces()).some((surface) => surface.id === id && surface.isPrivate);
  }

  /** Enough for a window that is listed or has the focus, as no popup is. */
  async matchesWithOwners(first: Facts): Promise<boolean> {
    if (!this.hasRules) return false;
    let window: Facts | undefined = first;
    for (let depth = 0; window && depth < MOST_OWNERS; depth++) {
      if (await this.matches(window)) return true;
      const owner: WindowId | null = window.owner;
      window = owner === null ? undefined : await this.ask((windows) => windows.get(owner));
    }
    return false;
  }

  private async matches(window: Facts): Promise<boolean> {
    const rules = this.rules.filter(({ title }) => !title || titleMatches(window.title, title));
    if (rules.length === 0) return false;
    const wanted = rules.flatMap(({ process }) => process ?? []);
    if (wanted.length < rules.length) return true;
    const program = await this.programOf(window);
    // A titled window whose program cannot be named might be the one that is meant.
    return program === undefined ? window.title !== '' : wanted.some((rule) => ruleCovers(rule, program));
  }

  /** Kept by window as well as pid, since pids are reused. */
  private async programOf({ id, pid }: Facts): Promise<ProcessInfo | undefined> {
    if (pid <= 0) return undefined;
    const key = `${id} ${pid}`;
    const program = this.programs.get(key) ?? (await this.host.process(pid).catch(ignore));
    if (program) this.programs.set(key, program);
    return program;
  }

  /** With no answer there is no way to keep the promise, so nothing is let through. */
  private async ask<T>(question: (windows: Windows) => Promise<T>): Promise<T> {
    try {
      if (!this.source) throw new Error('This desktop does not list its windows.');
      return await question(this.source);
    } catch (error) {
      const isUnable = !this.source || (error instanceof ScreenControlError && error.status === 501);
      if (!isUnable) throw error;
      throw new ScreenControlError('PRIVATE_WINDOW', `Private windows cannot be told apart here. ${messageOf(error)}`, {
        remediation: "Ask the computer's owner to fix that, or to take private_windows out of policy.json.",
      });
    }
  }
}
