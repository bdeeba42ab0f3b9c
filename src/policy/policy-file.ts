/** Reads `policy.json`. People type it, so the form is forgiving, and whatever could weaken a rule unseen is an error. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parseChord } from '../input/key-names.js';
import { messageOf, ScreenControlError } from '../protocol/errors.js';
import { nearestNames, quote } from '../protocol/operation.js';
import { EncodingError, JSON_ADVICE, linesOf, readBytesIfExists } from '../util/text-file.js';
import { DEFAULT_POLICY, type Policy, type PrivateRule } from './policy.js';

export const POLICY_FILE = 'policy.json';

const SETTINGS = [
  'allow_keys',
  'block_keys',
  'private_windows',
  'public_windows',
  'only_windows',
  'yield',
  'protected_processes',
  'launch_allow',
] as const;

class Mistake extends Error {
  constructor(
    readonly place: { offset: number },
    message: string,
    readonly advice?: string | undefined,
  ) {
    super(message);
  }
}

const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

function membersOf<Name extends string>(node: Node, names: readonly Name[]): Partial<Record<Name, Node>> {
  if (node.type !== 'object') throw new Mistake(node, `expected an object such as {"${names[0]}": ...}`);
  const members: Partial<Record<Name, Node>> = {};
  for (const member of node.children ?? []) {
    const [{ value: given }, value] = member.children as [Node, Node];
    const name = names.find((each) => fold(each) === fold(given));
    if (!name) {
      const advice = `Did you mean ${nearestNames(given, names, 1)}? The settings here are ${names.join(', ')}.`;
      throw new Mistake(member, `${quote(given)} is not a setting`, advice);
    }
    if (name in members) throw new Mistake(member, `${name} is set twice`, 'Keep one, with the values of both.');
    members[name] = value.type === 'null' ? undefined : value;
  }
  return members;
}

/** One item may stand without brackets, which is also how PowerShell writes a list of one. */
function itemsOf(node: Node | undefined): Node[] {
  if (!node) return [];
  return node.type === 'array' ? (node.children ?? []) : [node];
}

function textOf(node: Node): string {
  if (node.type !== 'string') throw new Mistake(node, 'expected text in double quotes');
  const text: string = node.value.trim();
  if (text === '') throw new Mistake(node, 'the text is empty');
  // An editor that opens a file in the wrong encoding saves this mark, and the rule would then match no window.
  if (text.includes('\uFFFD')) throw new Mistake(node, `${quote(text)} has lost a character`, 'Type it again.');
  if (/\p{Cc}/u.test(text)) throw new Mistake(node, `${quote(text)} holds a control character`, JSON_ADVICE);
  return text;
}

function chordOf(node: Node, setting: string): string {
  const chord = textOf(node);
  try {
    parseChord(chord, setting);
    return chord;
  } catch (error) {
    const { message, forPerson } = error as ScreenControlError;
    throw new Mistake(node, message, forPerson);
  }
}

function programOf(node: Node): string {
  const text = textOf(node);
  // Full-width letters, a no-break space or a full stop after the name would match no program, and nobody would know.
  const name = text.normalize('NFKC').replace(/\.$/, '').split(/[/\\]/).at(-1);
  if (name && !/[*?]/.test(name)) return name;
  throw new Mistake(node, `${quote(text)} is not a program's name`, 'Give the whole name, as the window list does.');
}

/** A path would seem to allow one file, while launching goes by name. */
function launchableOf(node: Node): string {
  const text = textOf(node);
  if (!/[*?/\\]/.test(text.replace(/:\/\/$/, ''))) return text;
  throw new Mistake(node, `${quote(text)} is not the bare name of a program or a URL scheme`);
}

function ruleOf(node: Node): PrivateRule {
  const { title, process } = membersOf(node, ['title', 'process']);
  if (!title && !process) throw new Mistake(node, 'a rule for windows needs a "title", a "process" or both');
  return { title: title && textOf(title), process: process && programOf(process) };
}

function booleanOf(node: Node): boolean {
  if (node.type !== 'boolean') throw new Mistake(node, 'expected true or false, without quotes');
  return node.value;
}

function policyOf(text: string): Policy {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const words = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    throw new Mistake(error, `not valid JSON (${words.toLowerCase()})`, JSON_ADVICE);
  }
  if (!root) return DEFAULT_POLICY;
  const given = membersOf(root, SETTINGS);
  return {
    allowKeys: itemsOf(given.allow_keys).map((node) => chordOf(node, 'allow_keys')),
    blockKeys: itemsOf(given.block_keys).map((node) => chordOf(node, 'block_keys')),
    privateWindows: itemsOf(given.private_windows).map(ruleOf),
    publicWindows: itemsOf(given.public_windows).map(ruleOf),
    onlyWindows: given.only_windows && itemsOf(given.only_windows).map(ruleOf),
    yields: given.yield ? booleanOf(given.yield) : DEFAULT_POLICY.yields,
    protectedProcesses: itemsOf(given.protected_processes).map(programOf),
    launchAllow: given.launch_allow && itemsOf(given.launch_allow).map(launchableOf),
  };
}

function policyError(message: string, remediation?: string): ScreenControlError {
  return new ScreenControlError('INVALID_ARGUMENT', message, { remediation });
}

function readableLines(bytes: Buffer, path: string): string[] {
  try {
    const lines = linesOf(bytes);
    // UTF-16 without its mark can pass for UTF-8, with a zero beside every letter. So can UTF-32 for UTF-16.
    if (lines.some((line) => line.includes('\0'))) throw new EncodingError();
    return lines;
  } catch (error) {
    throw error instanceof EncodingError
      ? policyError(`${path} cannot be read: ${error.message}.`, error.advice)
      : error;
  }
}

export function parsePolicy(bytes: Buffer, path = POLICY_FILE): Policy {
  const lines = readableLines(bytes, path);
  if (lines.join('').trim() === '') {
    throw policyError(`${path} is empty, as after a save that failed.`, 'Restore it, or write {} for no rules.');
  }
  // Copied text comes with no-break spaces and Markdown fences, and people write comments with # too.
  const text = lines.map((line) => line.trim().replace(/^(#|```).*/, '')).join('\n');
  try {
    return policyOf(text);
  } catch (error) {
    if (!(error instanceof Mistake)) throw policyError(`${path} cannot be read: ${messageOf(error)}.`);
    const line = text.slice(0, error.place.offset).split('\n').length;
    throw policyError(`${path}, line ${line}: ${error.message}.`, error.advice).with({ details: { line } });
  }
}

/** The default policy if there is no file. */
export function loadPolicy(dataDir: string): Policy {
  const path = join(dataDir, POLICY_FILE);
  let bytes: Buffer | undefined;
  try {
    bytes = readBytesIfExists(path);
  } catch (error) {
    throw policyError(`${path} cannot be read: ${messageOf(error)}.`);
  }
  if (bytes) return parsePolicy(bytes, path);
  // Notepad adds this ending, and Explorer hides it.
  if (existsSync(`${path}.txt`)) throw policyError(`${path}.txt has the wrong name.`, `Rename it to ${POLICY_FILE}.`);
  return DEFAULT_POLICY;
}
