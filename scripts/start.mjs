// npm start [-- ARGS]: installs, builds, and runs `screen-control ARGS` from this checkout.
import { join } from 'node:path';
import { build } from './lib/build.mjs';
import { installNodeModules, installSystemPackages, NAMED_SANDBOX_PACKAGES, SANDBOX_PACKAGES } from './lib/install.mjs';
import { main, root } from './lib/run.mjs';

/** @param {string[]} args */
async function willUseSandbox(args) {
  const [command = 'serve'] = args;
  const serves = ['serve', 'start', 'mcp'].includes(command) || command.startsWith('-');
  const onlyPrints = args.some((arg) => ['--help', '-h', '--version', '-V'].includes(arg));
  if (process.platform !== 'linux' || !serves || onlyPrints) return false;
  if (args.some((arg) => arg.startsWith('--sandbox'))) return true;
  const { findLogin } = await import('../dist/platform/linux/login.js');
  return !(await findLogin(process.env));
}

/** @param {string[]} args */
function willCreateSandbox([command, action, ...rest]) {
  return command === 'sandbox' && action === 'create' && !rest.some((arg) => /^(--kube|--help|-h$)/.test(arg));
}

await main(async () => {
  installNodeModules();
  build();
  if (await willUseSandbox(process.argv.slice(2))) await installSystemPackages(SANDBOX_PACKAGES, 'the sandbox desktop');
  if (willCreateSandbox(process.argv.slice(2))) await installSystemPackages(NAMED_SANDBOX_PACKAGES, 'sandboxes');
});

// The server runs in this very process, so that signals and the exit status need no forwarding.
process.env.SCREEN_CONTROL_TOKEN_COPY ??= join(root, '.token');
process.argv[1] = join(root, 'dist', 'cli', 'main.js');
await import('../dist/cli/main.js');
