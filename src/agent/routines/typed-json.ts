/** JSON as people type it: comments and a last comma do no harm, and what could change its meaning unseen is an error. */
import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { ScreenControlError } from '../../protocol/errors.js';
import { quote } from '../../protocol/operation.js';
import { JSON_ADVICE } from '../../util/text-file.js';

function mistakeAt(text: string, offset: number, problem: string): ScreenControlError {
  const line = text.slice(0, offset).split('\n').length;
  return new ScreenControlError('INVALID_ARGUMENT', `line ${line}: ${problem}`, { remediation: JSON_ADVICE });
}

function refuseDoubledNames(text: string): void {
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(name, offset) {
      if (open.at(-1)?.has(name)) throw mistakeAt(text, offset, `${quote(name)} is set twice`);
      open.at(-1)?.add(name);
    },
  });
}

export function parseTypedJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) throw mistakeAt(text, error.offset, `it is not valid JSON (${printParseErrorCode(error.error)})`);
  refuseDoubledNames(text);
  return value;
}
