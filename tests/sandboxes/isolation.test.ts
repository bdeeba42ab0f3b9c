import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { Desktop } from '../support/desktop.js';
import { forThisTest } from '../support/fixtures.js';
import { MAIN, startServer } from '../support/server.js';
import { Machine } from './machine.js';
import { test } from './support.js';

/** A script that prints the name of each command that works. */
const thoseThatWork = (commands: Record<string, string>): string =>
  Object.entries(commands)
    .map(([name, command]) => `if (${command}) >/dev/null 2>&1 </dev/null; then echo "${name}"; fi`)
    .join('\n');

test("it has no way to the person's files, screen, bus or server, nor to another sandbox's", async ({
  folder,
  needs,
}) => {
  await needs('curl', 'xprop', 'keyctl');
  const [home, shared] = [join(folder, 'home'), join(folder, 'home', 'shared')];
  await mkdir(shared, { recursive: true });
  await writeFile(join(home, 'diary'), 'private');
  const desktop = await forThisTest(Desktop.start());
  const desk = await forThisTest(startServer({ env: desktop.env }));
  const { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } = desktop.env;
  const outer = { ...desktop.env, HOME: home, MODEL_KEY: 'of-the-person' };
  const machine = new Machine(desk.dataDir, {
    ...outer,
    SCREEN_CONTROL_URL: desk.url,
    SCREEN_CONTROL_TOKEN: desk.api.token,
  });
  onTestFinished(() => machine.close());
  const [box, other] = await Promise.all([
    machine.create('one', '--share', shared),
    machine.create('two', '--no-network'),
  ]);
  // Even with the screen's cookie, its socket must be out of reach.
  await writeFile(join(box.home, 'cookie'), await readFile(XAUTHORITY as string));
  const ask = (url: string): string => `curl --max-time 10 ${url}/token`;

  const allowed = {
    'own home': 'echo a > ~/mine',
    'own temporary folder': 'echo a > /tmp/mine',
    'own screen': 'xprop -root',
    share: `echo from-inside > ${shared}/note`,
  };
  const forbidden = {
    "the person's file": `cat ${home}/diary`,
    'above the share': `cat ${shared}/../diary`,
    'data folder': `ls ${desk.dataDir}`,
    "the other's home": `ls ${other.home}`,
    // The sandbox may by chance have the same number for its own screen, whose cookie is another.
    screen: `XAUTHORITY=~/cookie xprop -display ${DISPLAY} -root`,
    "the screen's abstract socket": `[ $DISPLAY != ${DISPLAY} ] && grep -q 'X11-unix/X${DISPLAY?.slice(1)}$' /proc/net/unix`,
    bus: `dbus-send --bus='${DBUS_SESSION_BUS_ADDRESS}' --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetId`,
    server: `${ask(desk.url)} | grep ${desk.api.token}`,
    "the other's server": `${ask(other.api.url)} | grep ${other.api.token}`,
    "the person's variables": `(cat /proc/$$/environ; [ $USER = sandbox ] && cat /proc/*/environ) | grep -a -e of-the-person -e ${desk.api.token}`,
    "the person's processes": `grep -a keeper-main /proc/${(await box.processes())[0]}/cmdline`,
    'writing to the install': `test -w ${MAIN}`,
    "the kernel's keyring": 'keyctl show @u',
  };
  const forbiddenEvenToRoot = {
    "server through slirp4netns's gateway": ask(desk.url.replace('127.0.0.1', '10.0.2.2')),
    'writing to the system': 'test -w /usr || test -w /etc || test -w /',
    "root's passwords": 'grep root /etc/shadow',
    "the kernel's settings": 'test -w /proc/sys/kernel/core_pattern',
  };
  // Outside they all work, so within it is the sandbox that stops them.
  const outside = await promisify(execFile)('sh', ['-c', thoseThatWork(forbidden)], {
    env: { ...machine.env, HOME: box.home, DISPLAY: ':none' },
  });
  expect(outside.stdout.trim().split('\n')).toEqual(Object.keys(forbidden));
  expect((await box.shell(thoseThatWork({ ...allowed, ...forbidden, ...forbiddenEvenToRoot }))).split('\n')).toEqual(
    Object.keys(allowed),
  );
  expect(await readFile(join(shared, 'note'), 'utf8')).toBe('from-inside\n');
  expect(
    await other.shell(`ls ~/mine /tmp/mine ${shared} 2>/dev/null; grep -o '^ *\\w*:' /proc/net/dev | grep -c tap`),
  ).toBe('0');

  // What it writes into its own data folder does not lead a command to the desk.
  await box.shell(
    `cd /run/screen-control/data; echo '{"pid":1,"url":"${desk.url}"}' > runtime.json; ln -sf ${desk.dataDir}/.token .token`,
  );
  expect((await machine.run('token', '--on', 'one')).stdout.trim()).toBe(box.api.token);
  await machine.run('pause', '--on', 'one');
  const states = await Promise.all([box, other, desk].map(({ api }) => api.get('/api/held')));
  expect(states.map(({ paused }) => paused)).toEqual([true, false, false]);

  await symlink(home, join(box.home, 'way-out'));
  expect(await machine.json('sandbox', 'cp', 'one:way-out/diary', join(folder, 'copy'))).toMatchObject({ ok: false });
  expect(existsSync(join(folder, 'copy'))).toBe(false);
});

test('an ordinary user gets one too, which reaches a server on the network and inherits no open file', async ({
  machine,
  folder,
  needs,
}) => {
  await needs('curl', 'ip', 'unshare', 'python3');
  await writeFile(join(folder, 'page'), 'from the network');
  await writeFile(
    join(folder, 'fetch'),
    'curl -s --retry 20 --retry-delay 1 --retry-all-errors http://198.51.100.1:8000/page >draft; ls -l /proc/*/fd | grep left-open >>draft; mv draft fetched',
  );
  const script = `
    sc() { "${process.execPath}" "${MAIN}" "$@" >&2; }
    python3 -m http.server --bind 198.51.100.1 8000 >/dev/null 2>&1 & trap "kill $!; sc sandbox remove web" EXIT
    sc sandbox create web --size 800x600 77>left-open
    sc sandbox cp fetch web:
    sc act --on web --reply none '[{"do":"type","text":"bash fetch\\n"}]'
    fetched=$SCREEN_CONTROL_DATA_DIR/sandboxes/web/home/fetched
    timeout 60 sh -c "until [ -e $fetched ]; do sleep 0.05; done"; cat $fetched`;
  // A network of the test's own, and in it a user who is not root.
  const ordinary =
    'ip link set lo up; ip address add 198.51.100.1/32 dev lo; exec unshare --map-user=1234 --map-group=1234 bash -ec "$0"';
  const { stdout } = await promisify(execFile)('unshare', ['--map-root-user', '--net', 'sh', '-ec', ordinary, script], {
    env: { ...machine.env, HOME: folder },
    cwd: folder,
  });
  expect(stdout).toBe('from the network');
});

test('where it cannot be isolated, it is refused with the fix, and nothing is left', async ({ machine }) => {
  const noNamespaces = ['--unshare-user', '--disable-userns', '--dev-bind', '/', '/', process.execPath, MAIN];
  const failure = await promisify(execFile)('bwrap', [...noNamespaces, 'sandbox', 'create', 'one'], {
    env: machine.env,
  }).catch((error) => error);
  expect(failure).toMatchObject({ code: 1, stderr: expect.stringMatching(/cannot be isolated.*\n.*user namespaces/i) });
  expect(existsSync(join(machine.dataDir, 'sandboxes', 'one'))).toBe(false);
});
