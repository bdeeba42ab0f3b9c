/** Keeps the page's knowledge of the server current while the page is visible, and through restarts. */
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { withdrawError } from '../notices.js';
import { Store } from '../store.js';
import { ignore, pause, repeat, watchSilence } from '../timing.js';
import { takeNews } from './activity.js';
import { call, open, setToken, toApiError } from './api.js';
import { acquireLiveLock } from './live-page-limit.js';
import { capabilities, connection, held, info, refreshDesktops, refreshWindows } from './state.js';
import { textOf } from './streams.js';

const RETRY_MS = 1000;
const REFRESH_MS = 2000;
/** A lock that is free comes sooner than this. */
const LOCK_MS = 1000;
/** The server writes every second. One that hangs says nothing, and nor does a network that has gone. */
const SILENCE_MS = { shown: 4000, final: 20_000 };
const SIGN_IN_MS = 8000;

const WRONG_TOKEN = 'That is not the current session token. An API key cannot open this page.';
const WRONG_LINK = 'The token in the link is not the current session token.';
const RESTARTED = 'The server has restarted, and has a new token.';
const UNREACHABLE = 'The server did not answer, so the token could not be checked.';

/** Why the page asks for the token, if there is more to say than that it has none. */
export const signInProblem = new Store<string | undefined>(undefined);

let aborter = new AbortController();

/** Monitors and windows come and go without an event. */
async function refreshDesktop(signal: AbortSignal): Promise<void> {
  const asking = call('info', {}, { signal }).then((reply) => {
    info.set(reply);
    withdrawError('SERVER_UNREACHABLE');
  });
  await Promise.allSettled([asking, refreshWindows(signal), refreshDesktops(signal)]);
}

async function follow(events: Response, onData: () => void): Promise<void> {
  let isFirstNews = true;
  const onEvent = ({ event, data }: EventSourceMessage): void => {
    if (event === 'state') held.set(JSON.parse(data));
    if (event !== 'trace') return;
    takeNews(JSON.parse(data), isFirstNews);
    isFirstNews = false;
  };
  const parser = createParser({ onEvent });
  for await (const text of textOf(events)) {
    onData();
    parser.feed(text);
    if (!isFirstNews) connection.set('live');
  }
}

/** Lasts as long as one connection does. */
async function connectOnce(outer: AbortSignal): Promise<void> {
  const attempt = new AbortController();
  const { signal } = attempt;
  outer.addEventListener('abort', () => attempt.abort(), { signal });
  const watches = [
    watchSilence(SILENCE_MS.shown, () => connection.value === 'lost' || connection.set('silent'), signal),
    watchSilence(SILENCE_MS.final, () => attempt.abort(), signal),
  ];
  const onData = (): void => {
    for (const restart of watches) restart();
  };
  try {
    capabilities.set(await call('capabilities', {}, { signal }));
    // If the page is asked for the token from now on, this is why.
    signInProblem.set(RESTARTED);
    onData();
    await refreshDesktop(signal);
    void pause(REFRESH_MS, signal).then(() => repeat(() => refreshDesktop(signal), REFRESH_MS, signal));
    await follow(await open('events', { trace: true }, { signal }), onData);
  } finally {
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
  connection.set('connecting');
  if (!document.hidden) void stayConnected(aborter.signal);
}

/** The page opens only once the server has taken it as the session token. */
export async function signIn(token: string, ifWrong = WRONG_TOKEN): Promise<void> {
  signInProblem.set(undefined);
  setToken(token);
  const refusal = await call('held', {}, { signal: AbortSignal.timeout(SIGN_IN_MS) }).then(ignore, toApiError);
  if (!refusal) return reconnect();
  signInProblem.set(refusal.code === 'SERVER_UNREACHABLE' ? UNREACHABLE : ifWrong);
  connection.set('locked');
}

/** A link may bring the token in its fragment, which a browser never sends. It is taken out of the address at once. */
function signInByLink(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token === null) return false;
  history.replaceState(null, '', location.pathname);
  aborter.abort();
  void signIn(token, WRONG_LINK);
  return true;
}

export function connect(): void {
  if (!signInByLink()) reconnect();
  document.addEventListener('visibilitychange', () => connection.value === 'locked' || reconnect());
  addEventListener('hashchange', signInByLink);
}
