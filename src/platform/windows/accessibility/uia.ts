/** UI Automation. Each request is a round trip to the program; what it caches is then read for free. */
import type { AccessibleNode, NodeAction } from '../../accessibility.js';
import type { Win32 } from '../native/api.js';
import { createObject, failed, obtain, obtainValue, release, type VariantValue } from '../native/com.js';
import * as c from '../native/constants.js';
import { noEdges, toRect } from '../native/values.js';
import { type NodeCollector, statesOf } from './node-collector.js';
import { meaningOf, UIA_EXPANSIONS, UIA_PROPERTIES, UIA_ROLES, UIA_TOGGLES } from './tables.js';
import { leaveFocusAlone, performPattern } from './uia-patterns.js';

type Properties = Record<(typeof UIA_PROPERTIES)[number][2], VariantValue>;
/** The `id` serves an element that has none of its own. */
type Place = Pick<AccessibleNode, 'id' | 'parent'>;

function toNode(properties: Properties, place: Place, rect: AccessibleNode['rect']): AccessibleNode {
  const { runtimeId, type, name, value, number, readonly, selected, enabled, focused, offscreen, password } =
    properties;
  const ownRole = meaningOf(UIA_ROLES, type) ?? 'group';
  const isEditor = ownRole === 'document' && readonly === false;
  const role = isEditor ? 'textbox' : ownRole;
  // A radio button tells its state as a selection.
  const isRadio = role === 'radio';
  const states = statesOf(
    {
      focused,
      offscreen,
      password,
      disabled: enabled === false,
      readonly: readonly && role === 'textbox',
      editable: role === 'cell' && focused && readonly === false,
      multiline: isEditor,
      selected: selected && !isRadio,
      checked: isRadio && selected,
      unchecked: isRadio && selected === false,
    },
    isRadio ? undefined : meaningOf(UIA_TOGGLES, properties.toggle),
    meaningOf(UIA_EXPANSIONS, properties.expansion),
  );
  const id = Array.isArray(runtimeId) && runtimeId.length > 0 ? `uia:${runtimeId.join('.')}` : place.id;
  return {
    id,
    parent: place.parent,
    rect,
    role,
    name: String(name ?? ''),
    value: (value ?? number)?.toString(),
    states,
    ...(properties.modal === true && { modal: true }),
  };
}

/** 0 if any part of it is refused. Without its scope, it would give every window as an empty one. */
function cacheRequest(api: Win32, automation: number, scope: number): number {
  const request = obtain((result) => api.invoke(automation, 'IUIAutomation.CreateCacheRequest', result));
  if (!request) return 0;
  const results = [
    ...UIA_PROPERTIES.map(([, property]) => api.invoke(request, 'IUIAutomationCacheRequest.AddProperty', property)),
    api.invoke(request, 'IUIAutomationCacheRequest.put_TreeScope', scope),
  ];
  if (!results.some(failed)) return request;
  release(api, request);
  return 0;
}

export class Automation {
  /** The elements of the last read, for `perform`. */
  private readonly elements = new Map<string, number>();
  private leavesFocus: boolean | undefined;

  /** Undefined where Windows has no UI Automation, or one that will not fetch trees. */
  static create(api: Win32): Automation | undefined {
    const automation = createObject(api, 'CLSID_CUIAutomation8', 'IID_IUIAutomation');
    if (!automation) return undefined;
    const wholeTree = cacheRequest(api, automation, c.TreeScope_Subtree);
    const oneLevel = cacheRequest(api, automation, c.TreeScope_Element | c.TreeScope_Children);
    if (wholeTree && oneLevel) return new Automation(api, automation, wholeTree, oneLevel);
    for (const object of [wholeTree, oneLevel, automation]) release(api, object);
    return undefined;
  }

  private constructor(
    private readonly api: Win32,
    private readonly automation: number,
    private readonly wholeTree: number,
    private readonly oneLevel: number,
  ) {}

  /** False if the window gives no tree. `stepwise` is slower, but keeps what it has read if it is cut off. */
  async read(hwnd: number, tree: NodeCollector, stepwise: boolean): Promise<boolean> {
    await tree.save();
    // One element that vanishes fails the whole request, whereas step by step it costs only itself.
    const whole = stepwise ? 0 : this.fetch(hwnd, this.wholeTree);
    const root = whole || this.fetch(hwnd, this.oneLevel);
    if (root) await this.walk(root, { id: `uia:${hwnd}`, parent: null }, tree, !whole);
    return root !== 0;
  }

  /** Undefined if the last read did not give that node. */
  perform(id: string, action: NodeAction): boolean | undefined {
    const element = this.elements.get(id);
    if (!element) return undefined;
    this.leavesFocus ??= leaveFocusAlone(this.api, this.automation);
    return (this.leavesFocus || action.do === 'reveal') && performPattern(this.api, element, action);
  }

  forget(): void {
    for (const element of this.elements.values()) release(this.api, element);
    this.elements.clear();
  }

  private fetch(hwnd: number, request: number): number {
    return obtain((result) =>
      this.api.invoke(this.automation, 'IUIAutomation.ElementFromHandleBuildCache', hwnd, request, result),
    );
  }

  /** Takes over the reference to `element`. */
  private async walk(element: number, place: Place, tree: NodeCollector, stepwise: boolean): Promise<void> {
    const node = toNode(this.properties(element), place, this.bounds(element));
    if (!tree.add(node)) return release(this.api, element);
    this.elements.set(node.id, element);
    const children = stepwise && place.parent ? await this.fetchChildren(element, tree) : this.cachedChildren(element);
    for (const [index, child] of children.entries()) {
      if (tree.isFull()) release(this.api, child);
      else await this.walk(child, { id: `${node.id}/${index}`, parent: node.id }, tree, stepwise);
    }
  }

  private async fetchChildren(element: number, tree: NodeCollector): Promise<number[]> {
    await tree.save();
    const fresh = obtain((result) =>
      this.api.invoke(element, 'IUIAutomationElement.BuildUpdatedCache', this.oneLevel, result),
    );
    tree.truncated ||= !fresh;
    const children = fresh ? this.cachedChildren(fresh) : [];
    release(this.api, fresh);
    return children;
  }

  private cachedChildren(element: number): number[] {
    const { api } = this;
    const array = obtain((result) => api.invoke(element, 'IUIAutomationElement.GetCachedChildren', result));
    if (!array) return [];
    const length = obtain((result) => api.invoke(array, 'IUIAutomationElementArray.get_Length', result));
    const children = Array.from({ length }, (_, index) =>
      obtain((result) => api.invoke(array, 'IUIAutomationElementArray.GetElement', index, result)),
    );
    release(api, array);
    return children.filter((child) => child !== 0);
  }

  private properties(element: number): Properties {
    const { api } = this;
    // Without defaults, or every element would seem to be a read-only toggle.
    const read = (property: number): VariantValue =>
      obtainValue(api, (variant) =>
        api.invoke(element, 'IUIAutomationElement.GetCachedPropertyValueEx', property, 1, variant),
      );
    return Object.fromEntries(UIA_PROPERTIES.map(([, property, name]) => [name, read(property)])) as Properties;
  }

  private bounds(element: number): AccessibleNode['rect'] {
    const edges = noEdges();
    return failed(this.api.invoke(element, 'IUIAutomationElement.get_CachedBoundingRectangle', edges))
      ? null
      : toRect(edges);
  }
}
