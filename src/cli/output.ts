import { messageOf, ScreenControlError } from '../protocol/errors.js';
import type { ReplyOf } from '../protocol/index.js';
import { ENDS_WITH_JOB } from '../server/job-warning.js';
import type { Runtime } from '../util/data-folder.js';

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** For the person, where stdout is for a script. */
export function tell(line: string): void {
  process.stderr.write(`${line}\n`);
}

/** Text from a file, without what a terminal would take as a command. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '?');
}

/** Lines of text, or JSON, with escapes for what a terminal would take as a command. JSON keeps its meaning. */
export function harmless(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, escaped);
}

/** Each column but the last is as wide as its longest cell, and at least as `leastWidths` says. */
export function tableLines(rows: string[][], leastWidths: number[] = []): string[] {
  const widths = (rows[0] ?? [])
    .slice(0, -1)
    .map((_head, column) => Math.max(leastWidths[column] ?? 0, ...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) => printable(row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')));
}

export function describeServer({ pid, url, mcp_url, display, ends_with_job }: Runtime, sandbox: boolean): string {
  const desktop = sandbox ? `${display}, a private sandbox that ends with the server` : display;
  return [
    `Screen Control is running (pid ${pid}).`,
    `  Web, API ${url}`,
    ...(mcp_url ? [`  MCP      ${mcp_url}`] : []),
    ...(desktop ? [`  Desktop  ${desktop}`] : []),
    ...(ends_with_job ? [`It ${ENDS_WITH_JOB.effect} ${ENDS_WITH_JOB.fix}`] : []),
  ].join('\n');
}

export function describeWindows(open: ReplyOf<'windows'> | undefined): string[] {
  return (open?.windows ?? []).map(({ title, process }) => printable(`  Window   ${title} (${process})`));
}

export function describeFailure(error: unknown): string {
  const next = error instanceof ScreenControlError && error.remediation ? `\n${error.remediation}` : '';
  return harmless(`screen-control: ${messageOf(error)}${next}\n`);
}
