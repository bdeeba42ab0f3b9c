import { test as base } from 'vitest';
import type { Api } from '../../support/api.js';
import { needs } from '../../support/needs.js';
import { startServer, type TestServer } from '../../support/server.js';
import { Gnome } from './gnome.js';
import { Kde, type KdeOptions } from './kde.js';
import type { Session } from './session.js';
import { Sway } from './sway.js';

/** The tests of one file share a compositor and a server. */
interface Fixtures<Compositor> {
  $file: { compositor: Compositor; server: TestServer };
  $test: { session: Session; api: Api; installedPrograms: undefined };
}

function testOn<Compositor extends { session: Session; close(): Promise<void> }>(
  programs: string[],
  start: () => Promise<Compositor>,
  serve: (compositor: Compositor) => Promise<TestServer>,
) {
  return base.extend<Fixtures<Compositor>>({
    installedPrograms: [
      async ({ skip, task }, use) => {
        await needs({ skip, task }, 'dbus-daemon', 'wl-copy', ...programs);
        await use(undefined);
      },
      { auto: true },
    ],
    compositor: [
      // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
      async ({}, use) => {
        const compositor = await start();
        await use(compositor);
        await compositor.close();
      },
      { scope: 'file' },
    ],
    server: [
      async ({ compositor }, use) => {
        const server = await serve(compositor);
        await use(server);
        await server.close();
      },
      { scope: 'file' },
    ],
    session: ({ compositor }, use) => use(compositor.session),
    api: ({ server }, use) => use(server.api),
  });
}

export const swayTest = testOn(['sway', 'foot'], Sway.start, ({ session }) => startServer({ env: session.env }));

export const xwaylandTest = testOn(
  ['sway', 'Xwayland', 'xhost', 'xterm'],
  () => Sway.start({ xwayland: true }),
  ({ session }) => startServer({ env: session.env }),
);

export function kdeTest(options?: KdeOptions) {
  return testOn(
    ['kwin_wayland', 'pipewire', 'wireplumber', 'kscreen-doctor', 'g++'],
    () => Kde.start(options),
    (kde) => kde.allowedServer(),
  );
}

export const gnomeTest = testOn(['gnome-shell', 'pipewire', 'wireplumber'], Gnome.start, (gnome) =>
  gnome.allowedServer(),
);
