import { createHash } from 'node:crypto';
import { Random } from '../lib/random.js';
import type { Control, MenuItem, Toolkit } from './scene.js';
import type { Trial } from './trial.js';
import { BIRDS, PLACES, PROSE, SUBJECTS, THINGS, VERBS } from './words.js';

/** Adds the controls that it needs to the scene, and gives the step to try on them. No two cases share a control. */
type Case = (draft: Draft) => Omit<Trial, 'name'>;

interface CaseEntry {
  make: Case;
  /** How often it comes, 1 if absent. */
  weight?: number;
  toolkits?: readonly Toolkit[];
}

export type Cases = Record<string, CaseEntry>;

/** A scene in the making. Every name that it gives out is new to the scene. */
export class Draft extends Random {
  readonly controls: Control[] = [];
  readonly menus: MenuItem[] = [];
  private readonly taken = new Set<string>();
  private ids = 0;

  constructor(
    readonly toolkit: Toolkit,
    seed: string,
  ) {
    super(createHash('sha256').update(seed).digest().readUInt32BE());
  }

  get isPage(): boolean {
    return this.toolkit === 'chromium';
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  /** `onPages` are the choices that only a page has. */
  variant<T>(everywhere: readonly T[], onPages: readonly T[]): T {
    return this.pick(this.isPage ? [...everywhere, ...onPages] : everywhere);
  }

  id(): string {
    return `c${++this.ids}`;
  }

  /** Puts it anywhere among the others. */
  add<T extends Control>(control: T): T {
    this.controls.splice(this.below(this.controls.length + 1), 0, control);
    return control;
  }

  caption(): string {
    return this.unused(() => `${this.pick(PLACES)} ${this.pick(SUBJECTS)}`);
  }

  command(): string {
    return this.unused(() => `${this.pick(VERBS)} ${this.pick(THINGS)}`);
  }

  item(): string {
    return this.unused(() => `${this.pick(BIRDS)} ${this.between(10, 99)}`);
  }

  items(count: number): string[] {
    return Array.from({ length: count }, () => this.item());
  }

  prose(words: number): string {
    return Array.from({ length: words }, () => this.pick(PROSE)).join(' ');
  }

  digits(count: number): string {
    return Array.from({ length: count }, () => this.below(10)).join('');
  }

  unused(make: () => string): string {
    for (;;) {
      const name = make();
      if (this.taken.has(name)) continue;
      this.taken.add(name);
      return name;
    }
  }
}
