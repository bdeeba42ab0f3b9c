import { LRUCache } from 'lru-cache';
import { ScreenControlError } from '../../../protocol/errors.js';
import { ignore, withDeadline } from '../../../util/async.js';
import type { Counter } from '../../../util/counter.js';
import { type Rect, union } from '../../../util/geometry.js';
import type { Atspi } from '../../linux/atspi/index.js';
import { scaled } from '../../linux/atspi/placement.js';
import type { Program } from '../../linux/atspi/registry.js';
import { isGtk4 } from '../../linux/atspi/toolkits.js';
import { isPopup, type Toplevel, toplevelsOf } from '../../linux/atspi/toplevels.js';
import type { WindowId, WindowInfo } from '../../types.js';
import type { Outputs } from '../outputs.js';
import { plainWindow } from '../window-info.js';
import {
  matchSurfaces,
  type ReportedSize,
  readShellSurfaces,
  rectWithoutShadow,
  type ShellSurface,
} from './shell-surfaces.js';

/** How long a listing waits for one program. */
const PROGRAM_MS = 2000;
const REMEMBERED_WINDOWS = 5000;
const SHELL = 'gnome-shell';

/** A window as its own program describes it. */
interface ReportedWindow extends ReportedSize {
  toplevel: Toplevel;
  toolkit: string;
  /** One of its program's menus has the keyboard. */
  menuActive: boolean;
  info: WindowInfo;
  /** Its title bar and its content, in its own units, where it tells them apart. */
  parts: Rect[];
}

export interface ListedWindow extends ReportedWindow {
  surface: ShellSurface | undefined;
}

/** The lists have the topmost first, as far as that is known. */
interface Listing {
  entries: ListedWindow[];
  surfaces: ShellSurface[];
  /** Every program answered, and GNOME Shell was among them. */
  allAnswered: boolean;
}

export function answerInTime<T>(answer: Promise<T>): Promise<T | undefined> {
  return withDeadline(answer, PROGRAM_MS, () => new Error('the program did not answer')).catch(ignore);
}

function placeOf(report: ReportedWindow, surface: ShellSurface | undefined): Partial<WindowInfo> {
  if (!surface) return {};
  const own = rectWithoutShadow(report, surface);
  const parts = report.parts.map((part) => scaled(part, surface.scale, own));
  if (parts.length === 0) return { rect: own, client: own };
  return {
    rect: union(parts),
    client: parts.reduce((tallest, part) => (part.height > tallest.height ? part : tallest)),
  };
}

/** Asks every program on the accessibility bus for its windows. */
export class WindowLister {
  /** By program. One that does not answer keeps the windows that it last reported. */
  private reports = new Map<string, ReportedWindow[]>();
  private matched = new Map<string, ShellSurface>();
  /** Programs that have yet to answer an earlier listing, and are not waited for again. */
  private readonly overdue = new Set<string>();
  private readonly ids = new LRUCache<string, WindowId>({ max: REMEMBERED_WINDOWS });
  private shell: Program | undefined;

  constructor(
    private readonly atspi: Atspi,
    private readonly outputs: Outputs,
    private readonly numbers: Counter,
  ) {}

  async list(): Promise<Listing> {
    const programs = await this.atspi.programs().catch(async () => {
      throw new ScreenControlError('BACKEND_UNAVAILABLE', 'This desktop lists windows only through accessibility.', {
        remediation: await this.atspi.problem(),
      });
    });
    let drawn: ShellSurface[] | undefined;
    const askProgram = async (program: Program): Promise<ReportedWindow[]> => {
      const name = await program.root.name();
      if (name !== SHELL) return this.ask(program, name);
      this.shell = program;
      drawn = await this.surfaces();
      return [];
    };
    const answers = await Promise.all(programs.map((program) => this.unlessOverdue(program, askProgram)));
    const surfaces = drawn ?? [];
    const allAnswered = drawn !== undefined && answers.every(Boolean);
    const lastReported = (id: string): ReportedWindow[] =>
      (this.reports.get(id) ?? []).map((old) => ({ ...old, active: false, menuActive: false }));
    this.reports = new Map(programs.map(({ root }, index) => [root.id, answers[index] ?? lastReported(root.id)]));

    const reports = [...this.reports.values()].flat();
    this.matched = matchSurfaces(reports, surfaces, this.matched);
    const entries = reports.map((report) => {
      const surface = this.matched.get(report.id);
      return { ...report, surface, info: { ...report.info, ...placeOf(report, surface) } };
    });
    const depth = ({ surface, active }: ListedWindow): number =>
      surface ? surfaces.indexOf(surface) : active ? -1 : surfaces.length;
    entries.sort((a, b) => depth(a) - depth(b));
    // GTK makes an open menu the active window. It opened from the topmost of its program's.
    const menuOwner = entries.some(({ active }) => active) ? undefined : entries.find(({ menuActive }) => menuActive);
    if (menuOwner) menuOwner.active = true;
    return { entries, surfaces, allAnswered };
  }

  /** What the shell draws now, without asking any other program. Empty until a listing has found the shell. */
  async surfaces(): Promise<ShellSurface[]> {
    return this.shell ? readShellSurfaces(this.shell.root, await this.outputs.list()) : [];
  }

  private async unlessOverdue<T>(
    program: Program,
    askProgram: (program: Program) => Promise<T>,
  ): Promise<T | undefined> {
    const { id } = program.root;
    if (this.overdue.has(id)) return undefined;
    const asking = askProgram(program);
    const answer = await answerInTime(asking);
    if (answer !== undefined) return answer;
    this.overdue.add(id);
    asking.catch(ignore).then(() => this.overdue.delete(id));
    return undefined;
  }

  private idOf(element: string): WindowId {
    const id = this.ids.get(element) ?? this.numbers.next();
    this.ids.set(element, id);
    return id;
  }

  private async ask(program: Program, className: string): Promise<ReportedWindow[]> {
    const [toplevels, toolkit] = await Promise.all([toplevelsOf(program), program.root.toolkit()]);
    const excludesShadow = isGtk4(toolkit);
    const menuActive = toplevels.some(
      (toplevel) => isPopup(toplevel) && toplevel.is('active') && toplevel.is('showing'),
    );
    const windows = toplevels.filter(
      (toplevel) => !isPopup(toplevel) && (toplevel.is('showing') || toplevel.is('iconified')),
    );
    return Promise.all(
      windows.map(async (toplevel) => {
        const { element, title, is, extents } = toplevel;
        const children = excludesShadow ? [] : await element.children();
        const parts = await Promise.all(children.map((child) => child.extents('screen')));
        return {
          id: element.id,
          toplevel,
          toolkit,
          menuActive,
          size: extents ?? { width: 0, height: 0 },
          excludesShadow,
          active: is('active'),
          parts: parts.filter((part) => part !== undefined),
          info: {
            ...plainWindow(this.idOf(element.id)),
            title,
            className,
            pid: program.pid,
            minimized: is('iconified'),
            isDialog: is('modal') || ['dialog', 'alert', 'file-chooser'].includes(toplevel.role),
          },
        };
      }),
    );
  }
}
