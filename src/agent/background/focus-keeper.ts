/** Gives the person their focus back when a program takes it in answer to a step. */
import { focusedId } from '../../desktop/find-window.js';
import { pressKeys } from '../../desktop/keyboard.js';
import { describeHolder, type Holder, isOfProgram } from '../../desktop/surfaces.js';
import type { WindowId, WindowInfo } from '../../platform/types.js';
import type { FocusLoss } from '../../protocol/operations/agent.js';
import { ignore, poll, sleep } from '../../util/async.js';
import { contains, type Point } from '../../util/geometry.js';
import type { AgentContext } from '../context.js';

/** Far less than the time between two keys of a fast typist. */
const WATCH_GAP_MS = 10;
/** For this long after an action, a move of the focus to its window is put down to the program. */
const ANSWER_MS = 1500;
/** A program may ask twice. Beyond that it is the person who wants the window, or a fight that we cannot win. */
const MOST_RETURNS = 2;
const RETURN_MS = 1000;

export class FocusKeeper {
  readonly losses: FocusLoss[] = [];
  /** Where the person is working. */
  private home: Holder | undefined;
  private last: { window: WindowInfo; at: number; pointer: Point | null; returns: number } | undefined;
  private readonly known: Set<WindowId>;
  private watching: Promise<void> | undefined;
  private hasEnded = false;

  constructor(
    private readonly context: AgentContext,
    windows: readonly WindowInfo[],
  ) {
    this.known = new Set(windows.map(({ id }) => id));
  }

  /** Call it before each action. */
  async expectAnswer(window: WindowInfo): Promise<void> {
    if (!this.watching) await this.check();
    this.last = { window, at: performance.now(), pointer: await this.pointer(), returns: 0 };
    this.watching ??= this.watch();
  }

  async end(): Promise<void> {
    this.hasEnded = true;
    await this.watching;
  }

  private async watch(): Promise<void> {
    while (!this.hasEnded && !this.context.signal.aborted) {
      await sleep(WATCH_GAP_MS);
      await this.check().catch(ignore);
    }
  }

  private async check(): Promise<void> {
    const id = await focusedId(this.context);
    if (id === null || id === this.home?.id) return;
    const holder = await describeHolder(this.context, id);
    const wasTaken = await this.wasTaken(holder);
    this.known.add(id);
    if (!wasTaken || !(await this.giveBack(holder))) this.home = holder;
  }

  private async wasTaken(holder: Holder): Promise<boolean> {
    const { home, last } = this;
    if (!home || !last || home.id === last.window.id || !isOfProgram(holder, last.window)) return false;
    const isOurs = holder.id === last.window.id || holder.id === last.window.owner || holder.owner === last.window.id;
    // The person may be using another window of the same program, and open more.
    if (!isOurs && home.pid === holder.pid) return false;
    if (!this.known.has(holder.id)) return true;
    if (this.context.supervisor.person.mayHaveChosenWindow) return false;
    const now = await this.pointer();
    const hasMoved = now !== null && (now.x !== last.pointer?.x || now.y !== last.pointer.y);
    const mayHaveClicked = hasMoved && !!holder.rect && contains(holder.rect, now);
    return performance.now() - last.at < ANSWER_MS && !mayHaveClicked;
  }

  private async giveBack(holder: Holder): Promise<boolean> {
    const { context, home, last } = this;
    if (!home || !last) return false;
    const { backend, jobs, signal } = context;
    const request = (): Promise<unknown> | undefined =>
      // A menu holds the keyboard until it closes, wherever the focus is.
      holder.popup
        ? jobs.inBackground(context, last.window.id, (job) => pressKeys(job, ['Escape']))
        : backend.windows?.focus(home.id, signal, true);
    const isBack = async (): Promise<boolean> => (await focusedId(context)) === home.id;
    const tries = last.returns++ < MOST_RETURNS;
    if (tries) await request()?.catch(ignore);
    const isGivenBack = tries && (await poll(isBack, { timeoutMs: RETURN_MS, signal })) === true;
    this.losses.push({ hwnd: holder.id, ...(holder.popup && { menu: true }), given_back: isGivenBack });
    return isGivenBack;
  }

  private async pointer(): Promise<Point | null> {
    return (await this.context.backend.pointer.position().catch(ignore)) ?? null;
  }
}

export function lossLine({ hwnd, menu, given_back }: FocusLoss): string {
  const cure = menu ? 'it was closed' : 'it was given back';
  const end = given_back ? `${cure}; a key of theirs may have gone there` : 'still has it: tell them';
  return `${menu ? 'a menu' : `window ${hwnd}`} took the person's focus, and ${end}`;
}
