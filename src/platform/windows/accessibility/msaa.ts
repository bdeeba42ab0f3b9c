/** Active Accessibility, the older interface. Every property is a round trip to the program. */
import type { AccessibleNode } from '../../accessibility.js';
import type { Win32 } from '../native/api.js';
import * as com from '../native/com.js';
import * as c from '../native/constants.js';
import type { Out } from '../native/signatures.js';
import type { NodeCollector } from './node-collector.js';
import { MSAA_ROLES, MSAA_STATES, meaningOf } from './tables.js';

/** An object, or one of its simple parts, which it answers for by number. */
export interface Element {
  object: number;
  part: number;
}

const MAX_CHILDREN = 2000;

/** Shown each element as it is read. The element is only lent. */
export type Visit = (id: string, element: Element) => void;

export class Msaa {
  constructor(
    private readonly api: Win32,
    private readonly tree: NodeCollector,
    private readonly visit: Visit,
  ) {}

  /** Adds what a window shows, apart from its child windows. `objectId` is OBJID_CLIENT or OBJID_MENU. */
  async read(hwnd: number, objectId: number, parent: string): Promise<void> {
    await this.tree.save();
    const iid = com.guidBytes('IID_IAccessible');
    const object = com.obtain((result) => this.api.AccessibleObjectFromWindow(hwnd, objectId, iid, result));
    if (object) await this.walk({ object, part: c.CHILDID_SELF }, parent, `msaa:${hwnd}${objectId}`);
    com.release(this.api, object);
  }

  private async walk(element: Element, parent: string, id: string): Promise<void> {
    await this.tree.save();
    const node = this.describe(element, parent, id);
    if (!node || !this.tree.add(node)) return;
    this.visit(node.id, element);
    if (element.part !== c.CHILDID_SELF) return;
    for (const [index, child] of this.children(element.object).entries()) {
      if (!this.tree.isFull()) await this.walk(child, id, `${id}/${index}`);
      if (child.part === c.CHILDID_SELF) com.release(this.api, child.object);
    }
  }

  private describe({ object, part }: Element, parent: string, id: string): AccessibleNode | undefined {
    const { api } = this;
    const which = { vt: c.VT_I4, llVal: part };
    const ownRole = com.obtainValue(api, (variant) => api.invoke(object, 'IAccessible.get_accRole', which, variant));
    if (ownRole === undefined || ownRole === c.ROLE_SYSTEM_WINDOW) return undefined;
    const flags = com.obtainValue(api, (variant) => api.invoke(object, 'IAccessible.get_accState', which, variant));
    if (Number(flags) & c.STATE_SYSTEM_INVISIBLE) return undefined;

    const role = meaningOf(MSAA_ROLES, ownRole) ?? 'group';
    const states = MSAA_STATES.filter(([, flag]) => Number(flags) & flag).map(([, , state]) => state);
    const isTicked = states.includes('checked') || states.includes('mixed');
    if ((role === 'checkbox' || role === 'radio') && !isTicked) states.push('unchecked');
    const name = com.obtainString(api, (result) => api.invoke(object, 'IAccessible.get_accName', which, result)) ?? '';
    // With its state unknown, it could be a password field.
    const value =
      flags === undefined
        ? undefined
        : com.obtainString(api, (result) => api.invoke(object, 'IAccessible.get_accValue', which, result));
    const [x, y, width, height]: [Out, Out, Out, Out] = [[0], [0], [0], [0]];
    api.invoke(object, 'IAccessible.accLocation', x, y, width, height, which);
    return { id, parent, role, name, value, states, rect: { x: x[0], y: y[0], width: width[0], height: height[0] } };
  }

  private children(object: number): Element[] {
    const { api } = this;
    const total = com.obtain((result) => api.invoke(object, 'IAccessible.get_accChildCount', result));
    const wanted = Math.min(total, MAX_CHILDREN);
    if (wanted <= 0) return [];
    const variants = Buffer.alloc(wanted * com.VARIANT_BYTES);
    const length = com.obtain((result) => api.AccessibleChildren(object, 0, wanted, variants, result));
    this.tree.truncated ||= total > wanted;
    return Array.from({ length }, (_, index) => variants.subarray(index * com.VARIANT_BYTES)).flatMap(
      (variant) => this.takeChild(object, variant) ?? [],
    );
  }

  private takeChild(parent: number, variant: Buffer): Element | undefined {
    const { api } = this;
    const part = com.variantValue(api, variant);
    if (typeof part === 'number') return part === c.CHILDID_SELF ? undefined : { object: parent, part };
    const dispatch = variant.readUInt16LE() === c.VT_DISPATCH ? com.variantAddress(variant) : 0;
    const iid = com.guidBytes('IID_IAccessible');
    const object = dispatch && com.obtain((result) => api.invoke(dispatch, 'IUnknown.QueryInterface', iid, result));
    api.VariantClear(variant);
    return object ? { object, part: c.CHILDID_SELF } : undefined;
  }
}
