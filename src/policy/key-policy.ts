import type { KeyGuard, LocatedKey } from '../input/key-guard.js';
import { displayName, modifierOf, parseChord } from '../input/key-names.js';
import type { Host } from '../platform/host.js';
import { isCharacter, type Key } from '../platform/keys.js';
import type { DisplayServer, Keyboard } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';

/** With Shift, the keypad's decimal key is Delete. Ctrl+Alt+Delete stays blocked for those who allow Delete. */
const BLOCKED_EVERYWHERE = ['delete', 'shift+decimal', 'ctrl+alt+delete', 'ctrl+alt+decimal'];

const BLOCKED_ON_PC = [
  'alt+f4',
  'win',
  'ctrl+esc',
  'ctrl+alt+backspace',
  ...Array.from({ length: 12 }, (_, index) => `ctrl+alt+f${index + 1}`),
];

/** Command+Q covers lock and log out too, which add Ctrl and Shift to it. */
const BLOCKED_ON_MAC = ['cmd+q', 'cmd+option+esc', 'cmd+backspace'];

/** Only a key's place can be sent there, and with Num Lock off that place is Delete. */
const BLOCKED_ON_WAYLAND = ['decimal'];

/** Ctrl+Esc opens the Start menu, but with Shift it is the Task Manager, which the original allows. */
const ALLOWED_BY_DEFAULT = ['ctrl+shift+esc'];

/** Not with Shift, which some programs take for "delete for good" wherever the caret is. */
const ALLOWED_IN_TEXT = ['delete', 'ctrl+delete'];

/** Left and right modifiers, and a letter's two cases, count as one key. */
type Chord = Set<string>;

const familyOf = (key: Key): string => modifierOf(key) ?? (isCharacter(key) ? key.toLowerCase() : key);
const toChord = (name: string): Chord => new Set(parseChord(name).map(familyOf));
const isWithin = (part: Chord, whole: Chord): boolean => [...part].every((key) => whole.has(key));

export interface KeyRules {
  allowKeys: readonly string[];
  blockKeys: readonly string[];
}

interface Chords {
  source: KeyRules;
  defaults: Chord[];
  allowed: Chord[];
  blocked: Chord[];
}

export class KeyPolicy implements KeyGuard {
  private parsed: Chords | undefined;

  constructor(
    private readonly os: Host['os'],
    private readonly rules: { readonly current: KeyRules },
    private readonly server?: DisplayServer,
    /** Chords that the defaults let through, exactly. */
    private readonly exceptions: readonly string[] = [],
  ) {}

  forEditing(): KeyGuard {
    return new KeyPolicy(this.os, this.rules, this.server, ALLOWED_IN_TEXT);
  }

  private get chords(): Chords {
    const source = this.rules.current;
    if (this.parsed?.source === source) return this.parsed;
    const allowed = [...ALLOWED_BY_DEFAULT, ...source.allowKeys].map(toChord);
    const isLifted = (rule: Chord): boolean =>
      allowed.some((chord) => chord.size === rule.size && isWithin(chord, rule));
    const defaults = [...BLOCKED_EVERYWHERE, ...(this.os === 'macos' ? BLOCKED_ON_MAC : BLOCKED_ON_PC)]
      .concat(this.server === 'wayland' ? BLOCKED_ON_WAYLAND : [])
      .map(toChord)
      .filter((rule) => !isLifted(rule));
    allowed.push(...this.exceptions.map(toChord));
    this.parsed = { source, defaults, allowed, blocked: source.blockKeys.map(toChord) };
    return this.parsed;
  }

  checkNames(keys: readonly Key[]): void {
    const rule = this.ruleAgainst(keys);
    if (rule) throw blockedError(rule);
  }

  allows(keys: readonly Pick<LocatedKey, 'key'>[]): boolean {
    return this.ruleAgainst(keys.map(({ key }) => key)) === undefined;
  }

  async check(keys: readonly LocatedKey[], keyboard: Keyboard): Promise<void> {
    const names = keys.map(({ key }) => key);
    this.checkNames(names);
    const down = new Set(names.map(familyOf));
    const codes = new Set(keys.map(({ code }) => code));
    for (const rule of this.rulesFor(down)) {
      const missing = [...rule].filter((key) => !down.has(key));
      if (!missing.every((key) => isCharacter(key) || /^(Key|Digit)/.test(key))) continue;
      const positions = await Promise.all(missing.map((key) => keyboard.locate(key)));
      if (positions.every((position) => position && codes.has(position.code))) throw blockedError(rule);
    }
  }

  private ruleAgainst(keys: readonly Key[]): Chord | undefined {
    const down = new Set(keys.map(familyOf));
    return this.rulesFor(down).find((each) => isWithin(each, down));
  }

  /** Allowing `win+d` lets exactly that chord through, while the Win key stays blocked in every other. */
  private rulesFor(down: Chord): Chord[] {
    const { allowed, blocked, defaults } = this.chords;
    const isException = allowed.some((chord) => chord.size === down.size && isWithin(chord, down));
    return isException ? blocked : [...blocked, ...defaults];
  }
}

function blockedError(rule: Chord): ScreenControlError {
  const chord = [...rule].map(displayName).join('+');
  return new ScreenControlError(
    'INPUT_BLOCKED',
    `${chord} is blocked, counting keys that are held. Nothing was sent.`,
    {
      remediation: `Use another way (Backspace, a menu, closing the window), or ask the owner to add "${chord}" to allow_keys in policy.json.`,
    },
  );
}
