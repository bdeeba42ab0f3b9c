/** Keeps the page's knowledge of the server current while the page is visible, and through restarts. */
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { ignore, pause, repeat } from '../timing.js';
import { addActivity, MOST_ENTRIES, startActivity } from './activity.js';
import { call, open, setToken, toApiError } from './api.js';
import { acquireLiveLock } from './live-page-limit.js';
import { capabilities, connection, held, info, refreshWindows } from './state.js';
import { textOf } from './streams.js';

const RETRY_MS = 1000;
const REFRESH_MS = 2000;
/** A lock that is free comes sooner than this. */
const LOCK_MS = 1000;
/** The server writes at least every 15 s. A network that has gone says nothing. */
const SILENCE_MS = 40_000;

let aborter = new AbortController();

/** Monitors and windows come and go without an event. */
async function refreshDesktop(signal: AbortSignal): Promise<void> {
  await Promise.all([call('info', {}, { signal }).then((reply) => info.set(reply)), refreshWindows()]).catch(ignore);
}

function onEvent({ event, data }: EventSourceMessage): void {
  if (event === 'audit') addActivity(JSON.parse(data));
  if (event === 'state') {
    held.set(JSON.parse(data));
    connection.set('live');
  }
}

async function follow(events: Response, onData: () => void): Promise<void> {
  const parser = createParser({ onEvent });
  for await (const text of textOf(events)) {
    onData();
    parser.feed(text);
  }
}

/** Lasts as long as one connection does. */
async function connectOnce(outer: AbortSignal): Promise<void> {
  const attempt = new AbortController();
  const { signal } = attempt;
  outer.addEventListener('abort', () => attempt.abort(), { signal });
  let silence: number | undefined;
  const onData = (): void => {
    clearTimeout(silence);
    silence = setTimeout(() => attempt.abort(), SILENCE_MS);
  };
  try {
    onData();
    const { entries } = await call('audit', { limit: MOST_ENTRIES }, { signal });
    startActivity(entries);
    capabilities.set(await call('capabilities', {}, { signal }));
    await refreshDesktop(signal);
    void pause(REFRESH_MS, signal).then(() => repeat(() => refreshDesktop(signal), REFRESH_MS, signal));
    await follow(await open('events', { after: entries.at(-1)?.seq ?? 0 }, { signal }), onData);
  } finally {
    clearTimeout(silence);
    attempt.abort();
  }
}

async function stayConnected(signal: AbortSignal): Promise<void> {
  const waitingTimer = setTimeout(() => signal.aborted || connection.set('waiting'), LOCK_MS);
  await acquireLiveLock(signal);
  clearTimeout(waitingTimer);
  const connectAndReport = async (): Promise<void> => {
    const code = await connectOnce(signal).catch((error) => toApiError(error).code);
    if (signal.aborted) return;
    const isLocked = code === 'UNAUTHORIZED' || code === 'FORBIDDEN';
    connection.set(isLocked ? 'locked' : 'lost');
    if (isLocked) aborter.abort();
  };
  await repeat(connectAndReport, RETRY_MS, signal);
}

function reconnect(): void {
  aborter.abort();
  aborter = new AbortController();
  if (connection.value !== 'locked') connection.set('connecting');
  if (!document.hidden) void stayConnected(aborter.signal);
}

/** Tells whether the server takes it as the session token. */
export async function signIn(token: string): Promise<boolean> {
  setToken(token);
  const refusal = await call('held', {}).then(ignore, toApiError);
  if (refusal && refusal.code !== 'SERVER_UNREACHABLE') return false;
  connection.set('connecting');
  reconnect();
  return true;
}

/** A link may bring the token in its fragment, which a browser never sends. It is taken out of the address at once. */
function takeTokenFromLink(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token === null) return false;
  history.replaceState(null, '', location.pathname);
  setToken(token);
  return true;
}

export function connect(): void {
  takeTokenFromLink();
  reconnect();
  document.addEventListener('visibilitychange', reconnect);
  addEventListener('hashchange', () => takeTokenFromLink() && reconnect());
}
