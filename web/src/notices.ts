import type { ErrorCode } from '../../src/protocol/errors.js';
import { toApiError } from './server/api.js';
import { Store } from './store.js';

export interface Notice {
  tone: 'danger' | 'info';
  text: string;
  next?: string | undefined;
  code?: ErrorCode;
}

/** Long enough to read one. */
const READING_MS = 5000;
let timer: number | undefined;
let shownAt = 0;

/** The latest message for the person. An error stays until its cause has gone, or something else has worked. */
export const notice = new Store<Notice | undefined>(undefined);

function show(shown: Notice): void {
  clearTimeout(timer);
  shownAt = performance.now();
  notice.set(shown);
}

function hideOnceRead(): void {
  clearTimeout(timer);
  timer = setTimeout(() => notice.set(undefined), shownAt + READING_MS - performance.now());
}

export function inform(text: string): void {
  show({ tone: 'info', text });
  hideOnceRead();
}

/** `consequence` is what else the failure has cost. */
export function report(cause: unknown, consequence?: string): undefined {
  const { message, remediation, code } = toApiError(cause);
  show({ tone: 'danger', text: consequence ? `${message} ${consequence}` : message, next: remediation, code });
}

/** For an error whose cause has gone by itself. With no code, any error. */
export function withdrawError(code?: ErrorCode): void {
  if (notice.value && (!code || notice.value.code === code)) hideOnceRead();
}

/** For when the person has moved on. */
export function dismissError(): void {
  if (notice.value?.tone === 'danger') notice.set(undefined);
}

/** The result of something that the person asked for. Undefined if it failed, which they are then told. */
export async function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    const result = await work;
    withdrawError();
    return result;
  } catch (error) {
    return report(error);
  }
}
