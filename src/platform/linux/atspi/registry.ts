import { ignore } from '../../../util/async.js';
import type { BackendContext } from '../../types.js';
import { BUS_DAEMON, Bus, type Caller, sessionSocket, type Target } from '../dbus.js';
import { AccessibilityBus } from './bus.js';
import { Element, ROOT_PATH } from './element.js';

const LAUNCHER = { destination: 'org.a11y.Bus', path: '/org/a11y/bus' };
const ADDRESS: Target = { ...LAUNCHER, interface: 'org.a11y.Bus' };
const STATUS: Target = { ...LAUNCHER, interface: 'org.a11y.Status' };

/** The leftover that says that we switched the desktop's accessibility on. */
export const SWITCHED_ON = 'accessibilitySwitchedOn';

export interface Program {
  root: Element;
  pid: number;
  /** Once it has told. */
  toolkit?: string;
}

async function withSessionBus<T>(env: NodeJS.ProcessEnv, use: (bus: Bus) => Promise<T>): Promise<T> {
  const bus = new Bus({ socket: sessionSocket(env) });
  return use(bus).finally(() => bus.close());
}

/** Qt and Chromium show no tree unless this is on. It is a setting of the desktop, so it is put back later. */
export function switchOn({ env, leftovers }: BackendContext): Promise<boolean> {
  return withSessionBus(env, async (bus) => {
    if (await bus.get<boolean>(STATUS, 'IsEnabled')) return false;
    leftovers.set(SWITCHED_ON, true);
    await bus.set(STATUS, 'IsEnabled', ['b', true]);
    return true;
  });
}

/** The desktop saves the setting, so the leftover stays if this fails, as when a logout takes the bus first. */
export async function switchOff({ env, leftovers }: BackendContext): Promise<void> {
  await withSessionBus(env, async (bus) => {
    // A screen reader that was started in the meantime depends on it.
    if (!(await bus.get<boolean>(STATUS, 'ScreenReaderEnabled'))) await bus.set(STATUS, 'IsEnabled', ['b', false]);
  });
  leftovers.set(SWITCHED_ON, undefined);
}

export async function connect(env: NodeJS.ProcessEnv): Promise<AccessibilityBus> {
  const address =
    env.AT_SPI_BUS_ADDRESS || (await withSessionBus(env, (bus) => bus.call<string>(ADDRESS, 'GetAddress')));
  const bus = new AccessibilityBus(address);
  // This starts the registry. Qt programs that start while there is none never show a tree.
  await listPrograms(bus).catch((error) => {
    bus.close();
    throw error;
  });
  return bus;
}

/** By bus, the programs that it had when last asked. A name on a bus is never given to a second one. */
const listed = new WeakMap<Caller, Program[]>();

async function programOf(bus: Caller, root: Element): Promise<Program | undefined> {
  const pid = await bus.call<number>(BUS_DAEMON, 'GetConnectionUnixProcessID', 's', [root.reference[0]]).catch(ignore);
  return pid === undefined ? undefined : { root, pid };
}

/** Asks only the registry and the bus itself, so a frozen program cannot hold it up. */
export async function listPrograms(bus: Caller): Promise<Program[]> {
  const roots = await new Element(bus, ['org.a11y.atspi.Registry', ROOT_PATH]).children();
  const known = new Map(listed.get(bus)?.map((program) => [program.root.id, program]));
  const found = await Promise.all(roots.map((root) => known.get(root.id) ?? programOf(bus, root)));
  const programs = found.filter((program) => program !== undefined);
  listed.set(bus, programs);
  return [...programs];
}

/** It is kept only if the program gave both its name and its version, which a busy one may fail to. */
export async function toolkitOf(program: Program): Promise<string> {
  const toolkit = program.toolkit ?? (await program.root.toolkit());
  if (/\S \S/.test(toolkit)) program.toolkit = toolkit;
  return toolkit;
}
