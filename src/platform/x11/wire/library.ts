/** Types for the parts of the `x11` package that we use. It ships none, and some are internals: its version is pinned. */
import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';

export interface Property {
  /** 0 when the window has no such property. */
  type: number;
  format: number;
  bytesAfter: number;
  data: Buffer;
}

interface Attributes {
  /** 1 draws, 2 only takes input. */
  klass: number;
  /** 2 when it and all its ancestors are mapped. */
  mapState: number;
  overrideRedirect: number;
}

interface Geometry {
  xPos: number;
  yPos: number;
  width: number;
  height: number;
  borderWidth: number;
}

type Values = Partial<Record<'eventMask' | 'overrideRedirect' | 'backgroundPixel', number>>;
type Placement = Partial<Record<'x' | 'y' | 'width' | 'height' | 'stackMode', number>>;

/** Core requests and their replies, with the package's order of arguments. */
export interface CoreRequests {
  CreateWindow(
    id: number,
    parent: number,
    x: number,
    y: number,
    width: number,
    height: number,
    border: number,
    depth: number,
    windowClass: number,
    visual: number,
    values: Values,
  ): void;
  ChangeWindowAttributes(window: number, values: Values): void;
  GetWindowAttributes(window: number): Attributes;
  DestroyWindow(window: number): void;
  MapWindow(window: number): void;
  UnmapWindow(window: number): void;
  ConfigureWindow(window: number, placement: Placement): void;
  GetGeometry(drawable: number): Geometry;
  /** The children come bottom first. */
  QueryTree(window: number): { parent: number; children: number[] };
  ChangeProperty(mode: number, window: number, name: number, type: number, format: number, data: Buffer): void;
  DeleteProperty(window: number, name: number): void;
  GetProperty(remove: number, window: number, name: number, type: number, offset: number, words: number): Property;
  SetSelectionOwner(owner: number, selection: number, time: number): void;
  GetSelectionOwner(selection: number): number;
  ConvertSelection(requestor: number, selection: number, target: number, property: number, time: number): void;
  SendEvent(destination: number, propagate: number, mask: number, event: Buffer): void;
  GrabKeyboard(window: number, ownerEvents: number, time: number, pointerMode: number, keyboardMode: number): number;
  GrabServer(): void;
  UngrabServer(): void;
  QueryPointer(window: number): { child: number; rootX: number; rootY: number; keyMask: number };
  TranslateCoordinates(from: number, to: number, x: number, y: number): { child: number; destX: number; destY: number };
  SetInputFocus(window: number, revertTo: number): void;
  GetInputFocus(): { focus: number; revertTo: number };
  FreePixmap(pixmap: number): void;
  GetImage(
    format: number,
    drawable: number,
    x: number,
    y: number,
    width: number,
    height: number,
    planes: number,
  ): { depth: number; data: Buffer };
  QueryExtension(name: string): { present: number; majorOpcode: number; firstEvent: number };
  GetPointerMapping(): number[];
}

interface InputEvent {
  wid: number;
  /** For a button event, the button. */
  keycode: number;
  /** The modifiers and buttons that were down before it. */
  buttons: number;
  time: number;
  x: number;
  y: number;
  rootx: number;
  rooty: number;
}

export interface SelectionRequest {
  time: number;
  requestor: number;
  selection: number;
  target: number;
  property: number;
}

/** Events by name, with the package's names for their fields. */
export interface Events {
  KeyPress: InputEvent;
  KeyRelease: InputEvent;
  ButtonPress: InputEvent;
  ButtonRelease: InputEvent;
  MotionNotify: InputEvent;
  FocusIn: { wid: number; mode: number; detail: number };
  FocusOut: { wid: number; mode: number; detail: number };
  Expose: { wid: number };
  CreateNotify: { wid: number };
  MapNotify: { wid: number };
  UnmapNotify: { wid: number };
  DestroyNotify: { wid: number };
  CirculateNotify: { wid: number };
  GravityNotify: { wid: number };
  ReparentNotify: { wid: number; parent: number };
  /** `wid1` is the window that changed. */
  ConfigureNotify: {
    wid: number;
    wid1: number;
    x: number;
    y: number;
    width: number;
    height: number;
    borderWidth: number;
  };
  /** `state` is 0 for a new value and 1 for a deletion. */
  PropertyNotify: { wid: number; atom: number; time: number; state: number };
  SelectionClear: { selection: number };
  SelectionRequest: SelectionRequest;
  SelectionNotify: SelectionRequest;
  ClientMessage: { wid: number; message_type: number; data: number[] };
  /** An extension's event, such as XInput's. */
  GenericEvent: { extension: number; evtype: number; rawData: Buffer };
}

export const EventMask = {
  KeyPress: 0x1,
  KeyRelease: 0x2,
  ButtonPress: 0x4,
  ButtonRelease: 0x8,
  PointerMotion: 0x40,
  Exposure: 0x8000,
  StructureNotify: 0x20000,
  SubstructureNotify: 0x80000,
  SubstructureRedirect: 0x100000,
  FocusChange: 0x200000,
  PropertyChange: 0x400000,
} as const;

/** Returns true, which tells the package that an error was handled. */
export type Callback<T> = (error: (Error & { error?: number }) | null | undefined, result: T) => true;

export interface Client extends EventEmitter {
  stream?: Socket;
  seq_num: number;
  replies: Record<number, [((body: Buffer, detail: number) => Buffer) | null, Callback<never>]>;
  pack_stream: { put(request: Buffer): void; submit(expectsReply: boolean): void };
  _scheduleVoidSync(sequence: number): void;
  AllocID(): number;
  ReleaseID(id: number): void;
  require<T>(extension: string, callback: Callback<T>): void;
}

export interface Setup {
  client: Client;
  screen: { root: number; root_depth: number }[];
  format: Record<number, { bits_per_pixel: number }>;
  resource_base: number;
  resource_mask: number;
  isLocalSocket: boolean;
}

export interface ClientOptions {
  display: string;
  auth: { name: string; data: string };
  bufferRequests: { shouldFlush(): boolean };
  disableBigRequests: boolean;
}

interface Library {
  createClient(options: ClientOptions, callback: (error: Error | undefined, setup: Setup) => void): Client;
  parseDisplay(display: string): { host: string; displayNum: string | 0; screenNum: string | 0 };
  keySyms: Record<string, { code: number; description: string | null } | 0>;
}

export const library: Library = createRequire(import.meta.url)('x11');
