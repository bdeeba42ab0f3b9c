import { ignore } from '../../../util/async.js';
import type { Point, Rect } from '../../../util/geometry.js';
import { type Caller, isUnanswered, type Target } from '../dbus.js';
import { roleName, roleNumber, STATE_BITS, type StateSet, stateSet } from './roles.js';

/** How AT-SPI names an element: its program's bus name, and an object path. */
type Reference = [program: string, path: string];

const COORDINATES = { screen: 0, window: 1 } as const;
export type Coordinates = keyof typeof COORDINATES;

const NULL_PATH = '/org/a11y/atspi/null';
export const ROOT_PATH = '/org/a11y/atspi/accessible/root';
const LABELLED_BY = 2;
const BY_CHARACTER = 0;
const SCROLL_ANYWHERE = 6;
const MATCH_RULE = '(aiia{ss}iaiiasib)';
const MATCH = { all: 1, any: 2 };
const IN_ORDER = 1;
/** GTK puts what it has not laid out at the lowest 32-bit number. */
const NOWHERE = -1_000_000;
/** Firefox puts this after each character that takes two UTF-16 units, so that offsets count as they do in a page. */
const PADDING = /(?<=[\u{10000}-\u{10ffff}])\ufeff/gu;

interface Match {
  state?: keyof typeof STATE_BITS;
  /** AT-SPI's names for roles, of which any one matches. */
  kinds?: string[];
}

function wordsWith(bits: number[]): number[] {
  const words = [0, 0, 0, 0, 0];
  for (const bit of bits) words[bit >> 5] = (words[bit >> 5] ?? 0) | (1 << (bit & 31));
  return words;
}

/** Any attributes and interfaces match. */
function matchRule({ state, kinds = [] }: Match): unknown[] {
  const [states, roles] = [state ? [STATE_BITS[state]] : [], kinds.map(roleNumber)].map(wordsWith);
  return [states, MATCH.all, [], MATCH.all, roles, MATCH.any, [], MATCH.all, false];
}

async function rectOf(reply: Promise<number[]>): Promise<Rect | undefined> {
  const [x = 0, y = 0, width = 0, height = 0] = (await reply.catch(ignore)) ?? [];
  return x > NOWHERE && y > NOWHERE && width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** A program that opens a dialog or ends over a request never answers, so only an error or a "no" means not done. */
function wasTaken(reply: Promise<unknown>): Promise<boolean> {
  return reply.then((answer) => answer !== false, isUnanswered);
}

/** One element of another program. What only some elements have comes back as undefined, not as an error. */
export class Element {
  readonly id: string;

  constructor(
    private readonly bus: Caller,
    readonly reference: Reference,
  ) {
    this.id = reference.join('');
  }

  static fromId(bus: Caller, id: string): Element {
    const slash = id.indexOf('/');
    return new Element(bus, [id.slice(0, slash), id.slice(slash)]);
  }

  async role(): Promise<string> {
    return roleName(await this.bus.call<number>(this.as('Accessible'), 'GetRole'));
  }

  async states(): Promise<StateSet> {
    return stateSet(await this.bus.call<number[]>(this.as('Accessible'), 'GetState'));
  }

  name(): Promise<string> {
    return this.bus.get(this.as('Accessible'), 'Name');
  }

  description(): Promise<string | undefined> {
    return this.bus.get<string>(this.as('Accessible'), 'Description').catch(ignore);
  }

  attributes(): Promise<Record<string, string> | undefined> {
    return this.bus.call<Record<string, string>>(this.as('Accessible'), 'GetAttributes').catch(ignore);
  }

  childCount(): Promise<number> {
    return this.bus.get(this.as('Accessible'), 'ChildCount');
  }

  async children(): Promise<Element[]> {
    return this.all(await this.bus.call<Reference[]>(this.as('Accessible'), 'GetChildren'));
  }

  /** Itself and all that is under it, parents first, in one call. Only programs that use ATK answer. */
  async descendants(): Promise<{ element: Element; name?: string; childCount?: number }[] | undefined> {
    type Listed = [Reference, { Name: string; ChildCount: number }][];
    const body = [matchRule({}), ['Name', 'ChildCount']];
    const listed = await this.bus.call<Listed>(this.as('Collection'), 'GetTree', `${MATCH_RULE}as`, body).catch(ignore);
    return listed?.map(([reference, { Name, ChildCount }]) => ({
      element: new Element(this.bus, reference),
      name: Name,
      childCount: ChildCount,
    }));
  }

  /** The first `most` of all that is under it and matches, or those of its children that do. */
  async matches(wanted: Match, most: number | 'children'): Promise<Element[] | undefined> {
    const body = [matchRule(wanted), IN_ORDER, ...(most === 'children' ? [0, false] : [most, true])];
    const reply = this.bus.call<Reference[]>(this.as('Collection'), 'GetMatches', `${MATCH_RULE}uib`, body);
    const found = await reply.catch(ignore);
    return found && this.all(found);
  }

  parent(): Promise<Element | undefined> {
    return this.one(this.bus.get(this.as('Accessible'), 'Parent'));
  }

  indexInParent(): Promise<number> {
    return this.bus.call(this.as('Accessible'), 'GetIndexInParent');
  }

  programRoot(): Element {
    return new Element(this.bus, [this.reference[0], ROOT_PATH]);
  }

  labels(): Promise<Element[]> {
    return this.relations(LABELLED_BY);
  }

  async relations(wanted: number): Promise<Element[]> {
    type Relation = [type: number, targets: Reference[]];
    const relations = await this.bus.call<Relation[]>(this.as('Accessible'), 'GetRelationSet').catch(ignore);
    return this.all(relations?.find(([type]) => type === wanted)?.[1] ?? []);
  }

  extents(coordinates: Coordinates): Promise<Rect | undefined> {
    return rectOf(this.bus.call(this.as('Component'), 'GetExtents', 'u', [COORDINATES[coordinates]]));
  }

  textExtents(start: number, end: number, coordinates: Coordinates): Promise<Rect | undefined> {
    return rectOf(this.bus.call(this.as('Text'), 'GetRangeExtents', 'iiu', [start, end, COORDINATES[coordinates]]));
  }

  childAt({ x, y }: Point, coordinates: Coordinates): Promise<Element | undefined> {
    const body = [x, y, COORDINATES[coordinates]];
    return this.one(this.bus.call(this.as('Component'), 'GetAccessibleAtPoint', 'iiu', body));
  }

  selectedChild(): Promise<Element | undefined> {
    return this.one(this.bus.call(this.as('Selection'), 'GetSelectedChild', 'i', [0]));
  }

  textLength(): Promise<number | undefined> {
    return this.bus.get<number>(this.as('Text'), 'CharacterCount').catch(ignore);
  }

  async text(start: number, end: number): Promise<string | undefined> {
    const text = await this.bus.call<string>(this.as('Text'), 'GetText', 'ii', [start, end]).catch(ignore);
    return text?.replace(PADDING, '');
  }

  /** The first character as it is drawn. */
  async firstDrawn(): Promise<string | undefined> {
    const reply = this.bus.call<[string]>(this.as('Text'), 'GetStringAtOffset', 'iu', [0, BY_CHARACTER]);
    return (await reply.catch(ignore))?.[0];
  }

  number(which: 'CurrentValue' | 'MinimumValue' | 'MaximumValue' = 'CurrentValue'): Promise<number | undefined> {
    return this.bus.get<number>(this.as('Value'), which).catch(ignore);
  }

  linkTarget(): Promise<string | undefined> {
    return this.bus.call<string>(this.as('Hyperlink'), 'GetURI', 'i', [0]).catch(ignore);
  }

  /** The name of what a click does. */
  firstAction(): Promise<string | undefined> {
    return this.bus.call<string>(this.as('Action'), 'GetName', 'i', [0]).catch(ignore);
  }

  /** Does what a click would. */
  press(): Promise<boolean> {
    return this.bus.call<boolean>(this.as('Action'), 'DoAction', 'i', [0]).catch(() => false);
  }

  /** In the order of their numbers. The first is what a click does. */
  async actions(): Promise<string[]> {
    const count = (await this.bus.get<number>(this.as('Action'), 'NActions').catch(ignore)) ?? 0;
    const nameAt = (index: number) => this.bus.call<string>(this.as('Action'), 'GetName', 'i', [index]).catch(() => '');
    return Promise.all(Array.from({ length: count }, (_, each) => nameAt(each)));
  }

  /** Does the first of these actions that it has. False if it has none. */
  async perform(names: string[], signal?: AbortSignal): Promise<boolean> {
    const actions = await this.actions();
    const name = names.find((each) => actions.includes(each));
    signal?.throwIfAborted();
    return name !== undefined && wasTaken(this.bus.call(this.as('Action'), 'DoAction', 'i', [actions.indexOf(name)]));
  }

  setText(text: string): Promise<boolean> {
    return wasTaken(this.bus.call(this.as('EditableText'), 'SetTextContents', 's', [text]));
  }

  /** Toolkits differ on the unit of `length`. */
  insertText(offset: number, text: string, length: number): Promise<boolean> {
    return wasTaken(this.bus.call(this.as('EditableText'), 'InsertText', 'isi', [offset, text, length]));
  }

  setCaret(offset: number): Promise<boolean> {
    return wasTaken(this.bus.call(this.as('Text'), 'SetCaretOffset', 'i', [offset]));
  }

  setNumber(number: number): Promise<boolean> {
    return wasTaken(this.bus.set(this.as('Value'), 'CurrentValue', ['d', number]));
  }

  selectChild(index: number): Promise<boolean> {
    return wasTaken(this.bus.call(this.as('Selection'), 'SelectChild', 'i', [index]));
  }

  clearSelection(): Promise<boolean> {
    return wasTaken(this.bus.call(this.as('Selection'), 'ClearSelection'));
  }

  /** For a table: the row that holds its child of that number. */
  rowOf(index: number): Promise<number | undefined> {
    return this.bus.call<number>(this.as('Table'), 'GetRowAtIndex', 'i', [index]).catch(ignore);
  }

  selectRow(row: number): Promise<boolean> {
    return wasTaken(this.bus.call(this.as('Table'), 'AddRowSelection', 'i', [row]));
  }

  grabFocus(): Promise<boolean> {
    return this.bus.call<boolean>(this.as('Component'), 'GrabFocus').catch(() => false);
  }

  scrollIntoView(): Promise<boolean> {
    return this.bus.call<boolean>(this.as('Component'), 'ScrollTo', 'u', [SCROLL_ANYWHERE]).catch(() => false);
  }

  scrollTextIntoView(start: number, end: number): Promise<boolean> {
    const body = [start, end, SCROLL_ANYWHERE];
    return this.bus.call<boolean>(this.as('Text'), 'ScrollSubstringTo', 'iiu', body).catch(() => false);
  }

  /** For a program's root element: such as `GTK 4.8.3`. */
  async toolkit(): Promise<string> {
    const read = (property: string) => this.bus.get<string>(this.as('Application'), property).catch(() => '');
    return (await Promise.all([read('ToolkitName'), read('Version')])).join(' ');
  }

  /** For a program's root element. Asking this makes the program count us as a listener, and track its focus. */
  directAddress(): Promise<string | undefined> {
    return this.bus.call<string>(this.as('Application'), 'GetApplicationBusAddress').catch(ignore);
  }

  /** Calls a method that takes only whole numbers. */
  ask<T>(
    name: string,
    method: string,
    numbers: number[] = [],
    signature = 'i'.repeat(numbers.length),
  ): Promise<T | undefined> {
    return this.bus.call<T>(this.as(name), method, signature, numbers).catch(ignore);
  }

  /** The same for one that gives an element. */
  related(name: string, method: string, numbers: number[]): Promise<Element | undefined> {
    return this.one(this.ask(name, method, numbers));
  }

  property<T>(name: string, property: string): Promise<T | undefined> {
    return this.bus.get<T>(this.as(name), property).catch(ignore);
  }

  private as(name: string): Target {
    const [destination, path] = this.reference;
    return { destination, path, interface: `org.a11y.atspi.${name}` };
  }

  private all(references: Reference[]): Element[] {
    return references.filter(([, path]) => path !== NULL_PATH).map((reference) => new Element(this.bus, reference));
  }

  private async one(reply: Promise<Reference | undefined>): Promise<Element | undefined> {
    const reference = await reply.catch(ignore);
    return reference && this.all([reference])[0];
  }
}
