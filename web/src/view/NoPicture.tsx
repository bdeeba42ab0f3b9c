import { connection } from '../server/state.js';
import { useStore } from '../store.js';
import { Empty } from '../ui/Empty.js';
import type { PictureState } from './Picture.js';
import { monitorOfWatched, source, watchedWindow } from './source.js';

function WatchMonitor(props: { class: string }) {
  return (
    <button type="button" class={props.class} onClick={() => source.set(monitorOfWatched())}>
      Watch the monitor
    </button>
  );
}

export function CutOff() {
  return (
    <div class="cut-off line" role="status">
      <span>A menu or dialog reaches beyond this window.</span>
      <WatchMonitor class="small" />
    </div>
  );
}

function Reason({ state }: { state: PictureState }) {
  const connectionState = useStore(connection);
  if (connectionState === 'lost') {
    return (
      <Empty icon="offline" title="The server is not answering">
        This page reconnects by itself. If the server has stopped, run <code>screen-control start</code>.
      </Empty>
    );
  }
  if (connectionState === 'silent') {
    return (
      <Empty icon="offline" title="The server is not answering">
        It hangs, or the network is down. This page keeps waiting.
      </Empty>
    );
  }
  if (connectionState === 'waiting') {
    return (
      <Empty icon="windows" title="Live in two other windows">
        Close or hide one of them to watch here. Stop still works.
      </Empty>
    );
  }
  if (connectionState !== 'live' || typeof state === 'string') return <Empty icon="screen" title="Connecting…" />;
  const isWindow = watchedWindow() !== undefined;
  const hasClosed = state.code === 'WINDOW_NOT_FOUND';
  return (
    <Empty icon="alert" title={hasClosed ? 'The window has closed' : 'No picture'}>
      {!hasClosed && `${state.message} ${state.remediation ?? ''}`}
      {isWindow && <WatchMonitor class="next" />}
    </Empty>
  );
}

/** Covers a picture that is not live, and says why. */
export function NoPicture({ state }: { state: PictureState }) {
  return (
    <div class="no-picture" role="status">
      <Reason state={state} />
    </div>
  );
}
