import type { Element } from './elements.js';
import type { Native } from './native/bindings.js';

interface KnownElement {
  element: Element;
  hash: number | bigint;
}

/** Gives an element the same id at each read. Every read brings new references, which only the system can compare. */
export class ElementIds {
  /** The one seen longest ago comes first. */
  private readonly byId = new Map<string, KnownElement>();
  private readonly byHash = new Map<number | bigint, string[]>();
  private issued = 0;

  constructor(
    private readonly cf: Native['cf'],
    private readonly capacity = 20_000,
  ) {}

  idOf(element: Element): string {
    const hash = this.cf.hash(element);
    const candidates = this.byHash.get(hash) ?? [];
    for (const id of candidates) {
      const known = this.byId.get(id);
      if (!known || !this.cf.equal(known.element, element)) continue;
      this.byId.delete(id);
      this.byId.set(id, known);
      return id;
    }
    const id = `ax${++this.issued}`;
    this.byId.set(id, { element: this.cf.retain(element), hash });
    this.byHash.set(hash, [...candidates, id]);
    this.trim(this.capacity);
    return id;
  }

  /** Borrowed: a later read may release it. */
  element(id: string): Element | undefined {
    return this.byId.get(id)?.element;
  }

  /** Forgets all but the newest `count`. */
  trim(count: number): void {
    for (const [id, { element, hash }] of this.byId) {
      if (this.byId.size <= count) return;
      const others = this.byHash.get(hash)?.filter((other) => other !== id) ?? [];
      if (others.length > 0) this.byHash.set(hash, others);
      else this.byHash.delete(hash);
      this.byId.delete(id);
      this.cf.release(element);
    }
  }
}
