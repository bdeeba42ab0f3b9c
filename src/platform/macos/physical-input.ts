import { messageOf } from '../../protocol/errors.js';
import type { Logger } from '../../util/log.js';
import type { Activity, PersonListener, PhysicalInput } from '../types.js';
import { EventType, Field, OUR_MARK } from './events.js';
import { KEY_NAMES, MODIFIER_FLAGS } from './key-codes.js';
import type { Native } from './native/bindings.js';
import { koffi, type Ref } from './native/loader.js';
import { drainRunLoop, Scope } from './native/scope.js';

const SESSION_TAP = 1;
const HEAD_OF_LIST = 0;
/** Such a tap gets copies, so a busy server never delays the person's typing. */
const LISTEN_ONLY = 1;
/** The event types of each button: its press, its release, and motion while it is down. */
const BUTTONS = { left: [1, 2, 6], right: [3, 4, 7], other: [25, 26, 27] } as const;
const SCROLL_WHEEL = 22;
const MOUSE_ACTIVITY = new Map<number, Activity>([
  [EventType.mouseMoved, { kind: 'motion' }],
  [SCROLL_WHEEL, { kind: 'wheel' }],
  ...Object.entries(BUTTONS).flatMap(([control, [down, up, dragged]]): [number, Activity][] => [
    [down, { kind: 'press', control, isButton: true }],
    [up, { kind: 'release', control, isButton: true }],
    [dragged, { kind: 'motion' }],
  ]),
]);
const WATCHED = [EventType.keyDown, EventType.keyUp, EventType.flagsChanged, ...MOUSE_ACTIVITY.keys()];
const EVENT_MASK = WATCHED.reduce((mask, type) => mask | (1 << type), 0);
/** This type and the next say that the system has switched the tap off. */
const TAP_DISABLED = 0xffff_fffe;
const DRAIN_MS = 25;
const RETRY_MS = 2000;

export class EventTap implements PhysicalInput {
  /** Why the keys cannot be heard, though the Accessibility permission is there. */
  problem: string | undefined;
  private listener: PersonListener | undefined;
  private readonly scope: Scope;
  private timer: NodeJS.Timeout | undefined;
  private callback: Ref | undefined;
  private port: Ref | null = null;

  constructor(
    private readonly native: Native,
    private readonly log: Logger,
  ) {
    this.scope = new Scope(native);
  }

  watch(listener: PersonListener): void {
    this.listener = listener;
    if (!this.timer) this.tick();
  }

  async catchUp(): Promise<void> {
    if (this.port) drainRunLoop(this.native);
  }

  close(): void {
    clearTimeout(this.timer);
    this.disconnect();
    if (this.callback) koffi().unregister(this.callback);
    this.callback = undefined;
  }

  private tick(): void {
    try {
      if (this.port) drainRunLoop(this.native);
      else if (this.native.ax.trusted()) this.connect();
    } catch (error) {
      if (!this.problem) this.log.warn({ error: messageOf(error) }, 'The pause shortcut cannot be heard');
      this.problem = messageOf(error);
      this.disconnect();
    }
    this.timer = setTimeout(() => this.tick(), this.port ? DRAIN_MS : RETRY_MS).unref();
  }

  private connect(): void {
    const { cf, event: api } = this.native;
    this.callback ??= koffi().register((_proxy: Ref, type: number, event: Ref) => {
      this.receive(type, event);
      return event;
    }, 'CGEventTapCallBack *');
    this.port = this.scope.own(api.createTap(SESSION_TAP, HEAD_OF_LIST, LISTEN_ONLY, EVENT_MASK, this.callback, null));
    if (!this.port) throw new Error('macOS refused to report keys. Grant Input Monitoring as well as Accessibility.');
    const source = this.scope.need(cf.createPortSource(null, this.port, 0), 'a run loop source');
    cf.addSource(cf.currentRunLoop(), source, cf.defaultMode());
    this.problem = undefined;
  }

  private disconnect(): void {
    if (this.port) this.native.cf.invalidatePort(this.port);
    this.port = null;
    this.scope.close();
  }

  private receive(type: number, event: Ref): void {
    const { event: api } = this.native;
    if (type >= TAP_DISABLED) {
      if (this.port) api.enableTap(this.port, true);
      return;
    }
    if (api.field(event, Field.userData) === OUR_MARK) return;
    const activity = MOUSE_ACTIVITY.get(type);
    if (activity) this.tell((listener) => listener.activity(activity));
    else if (!api.field(event, Field.repeat)) this.receiveKey(type, event);
  }

  private receiveKey(type: number, event: Ref): void {
    const { event: api } = this.native;
    const code = Number(api.field(event, Field.keyCode));
    const key = KEY_NAMES.get(code) ?? '';
    const flags = MODIFIER_FLAGS.get(key);
    const down = flags ? (Number(api.flags(event)) & flags) === flags : type === EventType.keyDown;
    this.tell((listener) => listener.activity({ kind: down ? 'press' : 'release', control: `key ${code}` }));
    if (flags || key === 'Escape' || key === 'KeyP') this.tell((listener) => listener.key(key, down));
  }

  /** Listeners post events, which must not happen inside the run loop. */
  private tell(report: (listener: PersonListener) => void): void {
    const { listener } = this;
    if (listener) queueMicrotask(() => report(listener));
  }
}
