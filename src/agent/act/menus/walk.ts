/** Opens each menu of a path in turn, and clicks the last item. */

import { hasCode } from '../../../protocol/errors.js';
import { ignore } from '../../../util/async.js';
import { quoted } from '../../../util/quoted.js';
import { type Element, focusedElement, is, isFromOcr, isInPopup, tickStateOf } from '../../see/element.js';
import { type Aim, aim, aimAtElement } from '../aim.js';
import { type Batch, SURE_EFFECT_MS } from '../batch.js';
import { hintFor } from '../dialogs.js';
import { search } from '../find.js';
import { clickAt } from '../mouse.js';
import { type StepOutcome, withDetail } from '../outcome.js';
import { pageOf } from '../overlay.js';
import { hasTarget, type Target, timeoutOf } from '../target.js';
import { notConfirmed } from '../target-errors.js';
import { missingItem } from './missing-item.js';
import { closeMenus, leaveMenuBar, type OpenMenu, openMenu } from './open-menu.js';

/** An open menu does not change, so an item that is absent or disabled is not waited for long. */
const ITEM_MS = 300;

export interface MenuPath extends Target {
  path: string[];
}

export const isTitle = ({ role, parent }: Element): boolean => role === 'menuitem' && parent?.role === 'menubar';

/** A page may have a menu that is always open, in place of a bar. */
function isInStandingMenu(item: Element): boolean {
  const { role, parent } = item;
  return role === 'menuitem' && parent?.role === 'menu' && !!pageOf(parent) && !is(item, 'offscreen');
}

export class MenuWalk {
  private readonly opened: OpenMenu[] = [];

  constructor(
    private readonly batch: Batch,
    private readonly step: MenuPath,
  ) {}

  async run(): Promise<StepOutcome> {
    const { batch } = this;
    await batch.prepare();
    await closeMenus(batch);
    const { elements } = await batch.view('tree');
    try {
      return await this.choose(await this.reachLastItem());
    } catch (error) {
      if (!batch.context.signal.aborted && this.opened.length > 0) await this.backOut(elements).catch(ignore);
      throw error;
    }
  }

  /** Leaves the window as it was, with `before` as its elements. */
  private async backOut(before: Element[]): Promise<void> {
    await closeMenus(this.batch, this.opened);
    if (!hasTarget(this.step) && before.some(isTitle) && focusedElement(before)) await leaveMenuBar(this.batch);
  }

  private async reachLastItem(): Promise<Aim> {
    const { batch, step } = this;
    const isContext = hasTarget(step);
    let item = isContext ? await aim(batch, step) : await this.aimAtTitle();
    for (const [index, label] of step.path.slice(isContext ? 0 : 1).entries()) {
      const among = await this.open(item, isContext && index === 0, label);
      item = await this.aimAtItem(among, label);
    }
    return item;
  }

  /** A menu bar's title or, where there is none of that name, a button that opens a menu. */
  private async aimAtTitle(): Promise<Aim> {
    const { batch, step } = this;
    const query = { label: step.path[0] ?? '', prefers: isTitle, isPressed: true };
    const titles = (await batch.view('tree')).elements.filter(isTitle);
    const opensMenu = (each: Element): boolean => isTitle(each) || titles.length === 0 || !!pageOf(each);
    const among = (each: Element): boolean =>
      isInStandingMenu(each) || (!isInPopup(each) && (step.path.length > 1 || opensMenu(each)));
    try {
      return await aimAtElement(batch, { ...query, among }, timeoutOf(step));
    } catch (error) {
      const isAbsent = hasCode(error, 'TARGET_NOT_FOUND') && (await search(batch, { ...query, among })).length === 0;
      throw isAbsent && titles.length > 0 ? await this.missing(query.label, titles) : error;
    }
  }

  private async open({ point, element }: Aim, isContext: boolean, next: string): Promise<OpenMenu> {
    const { batch, step } = this;
    const mayHover = !isContext && !!element && (!!pageOf(element) || isInStandingMenu(element));
    const opening = { point, button: isContext ? 'right' : 'left', mayHover, timeoutMs: timeoutOf(step) } as const;
    const holdsNext = async (among: OpenMenu): Promise<boolean> =>
      (await search(batch, { label: next, among, isPressed: true })).length > 0;
    const menu = await openMenu(batch, opening, holdsNext);
    if (!menu) throw notConfirmed(`No menu opened on the click${element?.name ? ` on ${quoted(element.name)}` : ''}.`);
    this.opened.push(menu);
    return menu;
  }

  private async aimAtItem(among: OpenMenu, label: string): Promise<Aim> {
    const { batch } = this;
    const query = { label, among, isPressed: true };
    if ((await search(batch, query, 'thorough')).length > 0) return aimAtElement(batch, query, ITEM_MS);
    const items = (await batch.view('tree')).elements.filter(among);
    throw await this.missing(label, items.length > 0 ? items : (await batch.view('thorough')).elements.filter(among));
  }

  private missing(label: string, items: Element[]): Promise<Error> {
    return missingItem(this.batch, { label, wanted: this.step.path.at(-1) ?? label }, items);
  }

  private async choose({ point, element, detail }: Aim): Promise<StepOutcome> {
    const { batch } = this;
    await clickAt(batch, point);
    batch.dialogHint = hintFor(element);
    const tick = element && !isFromOcr(element) ? tickStateOf(element) : undefined;
    return withDetail(withDetail(await batch.effect(SURE_EFFECT_MS), tick && `it was ${tick}`), detail);
  }
}
