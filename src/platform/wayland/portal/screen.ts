import { messageOf, ScreenControlError } from '../../../protocol/errors.js';
import { poll } from '../../../util/async.js';
import { intersect, type Rect } from '../../../util/geometry.js';
import type { Monitor, Pixels, Screen } from '../../types.js';
import { toMonitor } from '../layout.js';
import type { Output, Outputs } from '../outputs.js';
import { compose, upright } from '../pixels.js';
import type { Consent } from './consent.js';
import { portal } from './portal.js';
import type { RemoteSession, Stream } from './session.js';
import { VideoStream } from './video-stream.js';

/** For each try. KWin can drop a stream's first frame, and sends no other while the screen is still. */
const FIRST_FRAME_MS = [2000, 3000, 5000];
/** While a stream is open the compositor copies every frame that it draws, which costs power. */
const IDLE_MS = 30_000;

export type SharedOutput = Output & { stream: Stream };

function mayShow({ position, size }: Stream, { logical, mode }: Output, isOnlyMonitor: boolean): boolean {
  if (position) return position[0] === logical.x && position[1] === logical.y;
  // Early versions of Plasma 5.27 give the size in pixels.
  return isOnlyMonitor || [logical, mode].some(({ width, height }) => size?.[0] === width && size[1] === height);
}

/** The monitors that the person chose to share. The first stands in for the primary. */
export function sharedOutputs(outputs: Output[], { streams }: RemoteSession): SharedOutput[] {
  // Most versions of KDE tell no positions, and share the monitors in the order in which they were announced.
  const unused = new Set(streams);
  const streamOf = new Map<Output, Stream>();
  for (const output of outputs.toSorted((a, b) => a.order - b.order)) {
    const stream = [...unused].find((candidate) => mayShow(candidate, output, outputs.length === 1));
    if (stream && !stream.position) unused.delete(stream);
    if (stream) streamOf.set(output, stream);
  }
  const shared = outputs.flatMap((output) => {
    const stream = streamOf.get(output);
    return stream ? [{ ...output, stream }] : [];
  });
  if (shared.length > 0) return shared.map((output, index) => ({ ...output, primary: index === 0 }));
  throw new ScreenControlError('PERMISSION_REQUIRED', 'None of the present monitors is shared.', {
    remediation:
      'Ask the person at the desk to stop the sharing from the top bar or the tray, and the next time to choose one.',
    forPerson: 'At that computer, stop the sharing from the top bar or the tray, and choose a monitor the next time.',
  });
}

export class PortalScreen implements Screen {
  private readonly videos = new Map<Stream, VideoStream>();
  private readonly starting = new Map<Stream, Promise<VideoStream>>();
  private readonly idle = setTimeout(() => this.closeVideos(), IDLE_MS).unref();

  constructor(
    private readonly consent: Consent,
    private readonly outputs: Outputs,
  ) {}

  /** Needs no consent, so that asking about the desktop brings up no dialog. */
  async monitors(): Promise<Monitor[]> {
    const session = await this.consent.stillValid();
    const outputs = await this.outputs.list();
    return (session ? sharedOutputs(outputs, session) : outputs).map(toMonitor);
  }

  async wouldAsk(): Promise<boolean> {
    return !(await this.consent.stillValid());
  }

  async grab<T>(rect: Rect, use: (pixels: Pixels) => T): Promise<T> {
    const session = await this.consent.obtain();
    const touched = sharedOutputs(await this.outputs.list(), session).filter((output) => intersect(output.rect, rect));
    this.idle.refresh();
    const videos = await Promise.all(touched.map(({ stream }) => this.playing(session, stream)));

    const monitors = touched.map((output, index) => {
      const frame = videos[index]?.frame;
      if (frame) return upright(frame, output.rect);
      throw new ScreenControlError(
        'CAPTURE_FAILED',
        `The screen's video gave no picture: ${videos[index]?.failure ?? 'none came'}.`,
        {
          remediation: 'Retry. If it fails again, check that PipeWire and WirePlumber are running.',
        },
      );
    });
    return use(compose(rect, monitors));
  }

  /** With a frame, unless none could be had. Requests that come meanwhile share the wait. */
  private playing(session: RemoteSession, stream: Stream): Promise<VideoStream> {
    const starting =
      this.starting.get(stream) ?? this.start(session, stream).finally(() => this.starting.delete(stream));
    this.starting.set(stream, starting);
    return starting;
  }

  private async start(session: RemoteSession, stream: Stream, tries = 0): Promise<VideoStream> {
    const open = this.videos.get(stream);
    const video = open && !open.failure && !open.mayBeBehind && tries === 0 ? open : await this.reopen(session, stream);
    const settled = await poll(() => video.failure ?? video.frame, { timeoutMs: FIRST_FRAME_MS[tries] as number });
    return settled || tries === FIRST_FRAME_MS.length - 1 ? video : this.start(session, stream, tries + 1);
  }

  private async reopen(session: RemoteSession, stream: Stream): Promise<VideoStream> {
    this.videos.get(stream)?.close();
    try {
      const args = [session.handle, []];
      const fd = await session.portal.bus.callForFd(portal('ScreenCast'), 'OpenPipeWireRemote', 'oa{sv}', args);
      const video = new VideoStream(fd, stream.node);
      this.videos.set(stream, video);
      session.onEnd(() => video.close());
      return video;
    } catch (error) {
      throw new ScreenControlError('CAPTURE_FAILED', `The screen's video could not be opened: ${messageOf(error)}.`, {
        remediation: 'Check that PipeWire and its library, libpipewire-0.3, are installed and running.',
      });
    }
  }

  private closeVideos(): void {
    for (const video of this.videos.values()) video.close();
    this.videos.clear();
  }
}
