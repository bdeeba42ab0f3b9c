import type { NodeAction } from '../../accessibility.js';
import type { Win32 } from '../native/api.js';
import * as com from '../native/com.js';
import * as c from '../native/constants.js';
import type { Element, Visit } from './msaa.js';

/** The elements of the last read, and our actions on them. */
export class MsaaElements {
  private readonly elements = new Map<string, Element>();

  constructor(private readonly api: Win32) {}

  readonly keep: Visit = (id, element) => {
    this.api.invoke(element.object, 'IUnknown.AddRef');
    this.elements.set(id, element);
  };

  forget(): void {
    for (const { object } of this.elements.values()) com.release(this.api, object);
    this.elements.clear();
  }

  /** Undefined if the last read did not give that node. */
  perform(id: string, action: NodeAction): boolean | undefined {
    const element = this.elements.get(id);
    if (!element) return undefined;
    const { api } = this;
    const [object, which] = [element.object, { vt: c.VT_I4, llVal: element.part }];
    const put = (text: string): number =>
      com.withBstr(api, text, (value) => api.invoke(object, 'IAccessible.put_accValue', which, value));
    // Anything but 0, such as S_FALSE, says that it was not done.
    switch (action.do) {
      case 'press':
        return api.invoke(object, 'IAccessible.accDoDefaultAction', which) === 0;
      case 'select':
        return api.invoke(object, 'IAccessible.accSelect', c.SELFLAG_TAKESELECTION, which) === 0;
      case 'setText':
        return put(action.text) === 0;
      case 'setNumber':
        return put(String(action.number)) === 0;
      default:
        return false;
    }
  }
}
