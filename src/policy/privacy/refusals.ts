import { surfaceIdAt } from '../../input/trace.js';
import type { WindowId } from '../../platform/types.js';
import { contains, type Point } from '../../util/geometry.js';
import { privateError } from './errors.js';
import type { PrivateWindows } from './private-windows.js';

/** Each method throws `PRIVATE_WINDOW` if what is about to be done could reach a private window. */
export class Refusals {
  constructor(private readonly privateWindows: PrivateWindows) {}

  async window(id: WindowId): Promise<void> {
    const reason = await this.privateWindows.reasonForId(id);
    if (reason) throw privateError(`Window ${id} is private`, reason);
  }

  async focused(): Promise<void> {
    const { privateWindows } = this;
    if (await this.isAllPublic()) return;
    const id = (await privateWindows.ask((windows) => windows.focused())) ?? null;
    if (id === null) return this.unknownFocus();
    const reason = await privateWindows.reasonForId(id);
    if (reason) throw privateError('A private window has the focus', reason);
    await this.grabbingPrompt();
  }

  /** `locate` gives null for a point that is not known. */
  async point(locate: () => Promise<Point | null> | Point): Promise<void> {
    if (await this.isAllPublic()) return;
    const point = await locate();
    if (!point) return this.unknownPoint();
    const { knowsSurfaces, rules } = this.privateWindows;
    const top = await (knowsSurfaces ? this.surfaceAt(point) : this.outlineAt(point));
    if (top?.reason) throw privateError(`A private window is at ${point.x},${point.y}`, top.reason);
    if (!top && rules.confines) throw privateError(`No listed window is at ${point.x},${point.y}`, 'unlisted');
  }

  /** For desktops that do not tell where things are drawn. */
  async anyShowing(): Promise<void> {
    await this.anyUnknown();
    const reason = (await this.privateWindows.list()).find(({ minimized, reason }) => reason && !minimized)?.reason;
    if (!reason) return;
    throw privateError('A private window is open, and this desktop does not tell where it is', reason).with({
      remediation: 'Ask the person to minimise or close it. Keys can still be sent to other windows.',
    });
  }

  /** What belongs to no window is not among those that `only_windows` allows. */
  wholeDesktop(what: string): void {
    if (this.privateWindows.rules.confines) throw privateError(what, 'unlisted');
  }

  /** The usual case, which one quick question settles. */
  private async isAllPublic(): Promise<boolean> {
    if (this.privateWindows.rules.isStrict) return false;
    return (await this.privateWindows.outlines())?.every(({ reason }) => !reason) ?? false;
  }

  private async surfaceAt(point: Point) {
    const id = await this.privateWindows.ask((windows) => surfaceIdAt(windows, point));
    return id === undefined ? undefined : { reason: await this.privateWindows.reasonForId(id) };
  }

  private async outlineAt(point: Point) {
    const outlines = await this.privateWindows.outlines();
    if (!outlines) return this.anyShowing().then(() => undefined);
    const stack = outlines.filter(({ rect }) => contains(rect, point));
    return stack.find(({ reason, mayBeClear }) => reason || !mayBeClear);
  }

  /** On X11 a prompt can take all keys, though another window has the focus. Nothing tells who has taken them. */
  private async grabbingPrompt(): Promise<void> {
    const { privateWindows } = this;
    if (!(await privateWindows.ask(async (windows) => windows.keysAreGrabbed?.()))) return;
    const reason = await privateWindows.reasonForPrompt();
    if (!reason) return;
    throw privateError('A password prompt has taken the keyboard', reason).with({
      remediation: 'Ask the person to answer or cancel it. Until then, keys would reach it from any window.',
    });
  }

  private async unknownFocus(): Promise<void> {
    this.wholeDesktop('No listed window has the focus');
    await this.anyUnknown();
  }

  private async unknownPoint(): Promise<void> {
    const { privateWindows } = this;
    const outlines = await privateWindows.outlines();
    if (!outlines && !privateWindows.rules.confines) return this.anyShowing();
    const reason = privateWindows.rules.confines ? 'unlisted' : outlines?.find((each) => each.reason)?.reason;
    if (!reason) return;
    throw privateError(
      'The pointer may be over a private window, as this desktop does not tell where it is',
      reason,
    ).with({
      remediation: 'Give x and y with the click or scroll, or ask the person to minimise the private window.',
    });
  }

  private async anyUnknown(): Promise<void> {
    const { privateWindows } = this;
    if (!privateWindows.rules.isStrict || (await privateWindows.listsAll())) return;
    throw privateError('A window may be open that this desktop does not name, and it could be private', 'named').with({
      remediation:
        "Ask the computer's owner to close menus and unlisted windows, or to take private_windows out of policy.json.",
    });
  }
}
