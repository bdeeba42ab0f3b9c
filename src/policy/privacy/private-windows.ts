import { LRUCache } from 'lru-cache';
import type { Host, ProcessInfo } from '../../platform/host.js';
import type { Outline, Surface, WindowId, WindowInfo, Windows } from '../../platform/types.js';
import { hasCode, messageOf, ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { sameRect } from '../../util/geometry.js';
import { isPasswordPrompt } from './defaults.js';
import type { Reason, WindowFacts, WindowRules } from './rules.js';

/** Owners can form a ring. */
const MOST_OWNERS = 8;

export interface JudgedOutline extends Outline {
  /** Undefined if it is public. */
  reason: Reason | undefined;
}

export interface JudgedWindow extends WindowInfo {
  reason: Reason | undefined;
}

type Named = Pick<WindowInfo, 'id' | 'title' | 'className' | 'pid' | 'owner'>;
type FindOwner = (id: WindowId) => Promise<Named | undefined> | Named | undefined;

/** A popup that names no owner goes with its program's top window, or with any that the owner has named. */
function withStrayPopups(outlines: JudgedOutline[]): JudgedOutline[] {
  const ordinary = outlines.filter(({ popup }) => !popup);
  return outlines.map((outline) => {
    const { popup, owner, pid } = outline;
    if (!popup || pid <= 0 || ordinary.some(({ id }) => id === owner)) return outline;
    const named = outlines.find((other) => other.pid === pid && other.reason === 'named');
    return { ...outline, reason: (named ?? ordinary.find((other) => other.pid === pid) ?? outline).reason };
  });
}

/**
 * An overlay may lie over the whole screen, and hides nothing. So it counts as lying under all others: a private one is
 * blacked out and the windows beneath it are put back, and a public one is never painted over those.
 */
function withOverlaysLast(outlines: JudgedOutline[]): JudgedOutline[] {
  const rank = ({ clickThrough }: Outline): number => Number(clickThrough === 'always');
  return outlines.toSorted((a, b) => rank(a) - rank(b));
}

/** Decides which windows are private. It asks the desktop each time, as a title can change at any moment. */
export class PrivateWindows {
  private readonly programs = new LRUCache<string, ProcessInfo>({ max: 1000 });
  private last: { outlines: Outline[]; rules: WindowRules; judged: Promise<JudgedOutline[]> } | undefined;

  constructor(
    private readonly currentRules: () => WindowRules,
    private readonly source: Windows | undefined,
    private readonly host: Pick<Host, 'process'>,
  ) {}

  get rules(): WindowRules {
    return this.currentRules();
  }

  /** Whether the desktop tells of all that it draws, menus and panels too. */
  get knowsSurfaces(): boolean {
    return this.source?.surfaces !== undefined;
  }

  async reasonFor(window: WindowInfo): Promise<Reason | undefined> {
    if (this.rules.hidesNothing) return undefined;
    if (window.root !== window.id) return this.reasonForId(window.root);
    const reason = await this.reasonWithOwners(window);
    // A popup need not name its owner. Finding out is slow, and a window with a title and a frame is no popup.
    const { id, title, rect, client } = window;
    const isFramed = title !== '' && rect !== null && client !== null && !sameRect(rect, client);
    if (reason === 'named' || isFramed || !this.knowsSurfaces) return reason;
    const outline = await this.outlineOf(id);
    return outline?.popup ? outline.reason : reason;
  }

  async reasonForId(id: WindowId): Promise<Reason | undefined> {
    const { hidesNothing, isStrict } = this.rules;
    if (hidesNothing) return undefined;
    const outline = isStrict ? undefined : await this.outlineOf(id);
    if (outline) return outline.reason;
    const window = await this.ask((windows) => windows.get(id));
    return window ? this.reasonFor(window) : (await this.outlineOf(id))?.reason;
  }

  /** Minimised ones and those on other desktops too. */
  async list(): Promise<JudgedWindow[]> {
    return this.judge((await this.ask((windows) => windows.list())) ?? []);
  }

  async listsAll(): Promise<boolean> {
    return (await this.ask(async (windows) => (await windows.listsAll?.()) ?? true)) ?? false;
  }

  /** For windows that are listed, as no popup is. */
  judge(windows: WindowInfo[]): Promise<JudgedWindow[]> {
    const findOwner: FindOwner = (owner) => windows.find(({ id }) => id === owner) ?? this.get(owner);
    return Promise.all(
      windows.map(async (window) => ({ ...window, reason: await this.reasonWithOwners(window, findOwner) })),
    );
  }

  /** What shows now, the topmost first. Undefined if the desktop does not tell where, or not well enough for the rules. */
  async outlines(): Promise<JudgedOutline[] | undefined> {
    const { rules } = this;
    if (rules.hidesNothing) return [];
    if (!this.source?.outlines || (rules.namesWindows && this.knowsSurfaces)) return this.judgeSurfaces();
    if (rules.namesWindows && (await this.mayShowNamed())) return undefined;
    const outlines = await this.ask(async (windows) => windows.outlines?.());
    if (!outlines) return undefined;
    if (this.last?.outlines !== outlines || this.last.rules !== rules) {
      const judged = this.judgeOutlines(outlines, (owner) => outlines.find(({ id }) => id === owner));
      this.last = { outlines, rules, judged };
    }
    return this.last.judged;
  }

  /** Why a password prompt that shows is private, if one does. */
  async reasonForPrompt(): Promise<Reason | undefined> {
    for (const outline of (await this.outlines()) ?? []) {
      if (outline.reason && isPasswordPrompt(outline.className, await this.programOf(outline))) return outline.reason;
    }
    return undefined;
  }

  /** Undefined from a desktop that cannot answer. If the owner has set rules, nothing is let through then. */
  async ask<T>(question: (windows: Windows) => Promise<T>): Promise<T | undefined> {
    try {
      if (!this.source) throw new Error('This desktop does not list its windows.');
      return await question(this.source);
    } catch (error) {
      const isUnable = !this.source || (error instanceof ScreenControlError && error.status === 501);
      if (!this.rules.isStrict && (isUnable || hasCode(error, 'PERMISSION_REQUIRED'))) return undefined;
      if (!isUnable) throw error;
      throw new ScreenControlError('PRIVATE_WINDOW', `Private windows cannot be told apart here. ${messageOf(error)}`, {
        remediation:
          "Ask the computer's owner to fix that, or to take private_windows and only_windows out of policy.json.",
      });
    }
  }

  /** Kept by window as well as pid, since pids are reused. */
  async programOf({ id, pid }: Named): Promise<ProcessInfo | undefined> {
    if (pid <= 0) return undefined;
    const key = `${id} ${pid}`;
    const program = this.programs.get(key) ?? (await this.host.process(pid).catch(ignore));
    if (program) this.programs.set(key, program);
    return program;
  }

  private get(id: WindowId): Promise<WindowInfo | undefined> {
    return this.ask((windows) => windows.get(id));
  }

  /** Outlines that lack menus are not good enough to hide what the owner has named. */
  private async mayShowNamed(): Promise<boolean> {
    if (!(await this.listsAll())) return true;
    return (await this.list()).some(({ reason, minimized }) => reason === 'named' && !minimized);
  }

  private async outlineOf(id: WindowId): Promise<JudgedOutline | undefined> {
    return (await this.outlines())?.find((outline) => outline.id === id);
  }

  /** Slower than a backend's own outlines, but with the very titles that the list of windows has. */
  private async judgeSurfaces(): Promise<JudgedOutline[] | undefined> {
    const surfaces = await this.ask(async (windows) => windows.surfaces?.());
    const withNames = async (surface: Surface): Promise<Outline> => {
      const { title = '', className = '' } = (await this.get(surface.id)) ?? {};
      return { ...surface, title, className };
    };
    return surfaces && this.judgeOutlines(await Promise.all(surfaces.map(withNames)));
  }

  private async judgeOutlines(outlines: Outline[], findOwner?: FindOwner): Promise<JudgedOutline[]> {
    const judged = outlines.map(async (each) => ({ ...each, reason: await this.reasonWithOwners(each, findOwner) }));
    return withStrayPopups(withOverlaysLast(await Promise.all(judged)));
  }

  private async reasonWithOwners(
    first: Named,
    findOwner: FindOwner = (id) => this.get(id),
  ): Promise<Reason | undefined> {
    const line: WindowFacts[] = [];
    for (let window: Named | undefined = first; window && line.length < MOST_OWNERS; ) {
      line.push({ ...window, program: await this.programOf(window) });
      window = window.owner === null ? undefined : await findOwner(window.owner);
    }
    return this.rules.reasonFor(line);
  }
}
