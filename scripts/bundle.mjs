// npm run bundle [-- --out FOLDER] [TARGET...]: builds MCPB bundles for Claude Desktop, by default for this computer.
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from './lib/build.mjs';
import { installNodeModules } from './lib/install.mjs';
import { main, root, runNpm, runTool, say } from './lib/run.mjs';

/** Native modules differ by system and processor, and a manifest cannot choose by processor, so each has a bundle. */
const TARGETS = ['darwin-arm64', 'darwin-x64', 'win32-x64', 'win32-arm64', 'linux-x64', 'linux-arm64'];
const CONTENTS = ['dist', 'models', 'LICENSE', 'package.json', 'package-lock.json'];
const LAUNCHER = 'dist/mcp/bundle/launcher-main.js';

const { name, version, description, license, engines } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));

/** @param {string} variable One that the client fills in. */
const placeholder = (variable) => `\${${variable}}`;

/** @param {string} target */
function manifestFor(target) {
  const leastNode = engines.node.replace('>=', '');
  const env = {
    SCREEN_CONTROL_BUNDLE_TARGET: target,
    SCREEN_CONTROL_BUNDLE_LEAST_NODE: leastNode,
    SCREEN_CONTROL_BUNDLE_NODE: placeholder('user_config.node'),
    SCREEN_CONTROL_BUNDLE_LEAN: placeholder('user_config.lean'),
  };
  return {
    manifest_version: '0.3',
    name,
    display_name: 'Screen Control',
    version,
    description,
    long_description: `Lets Claude see this desktop and use its mouse and keyboard. It needs Node.js ${leastNode} or later.`,
    author: { name: 'The Screen Control authors' },
    license,
    server: {
      type: 'node',
      entry_point: LAUNCHER,
      mcp_config: { command: 'node', args: [`${placeholder('__dirname')}/${LAUNCHER}`], env },
    },
    tools_generated: true,
    compatibility: { platforms: [target.split('-')[0]] },
    user_config: {
      node: {
        type: 'file',
        title: 'Node.js program',
        description: 'Leave this empty unless the installed Node.js is not found.',
      },
      lean: {
        type: 'boolean',
        title: 'Fewer tools',
        description: 'Save tokens by listing only look, act and release_all.',
        default: false,
      },
    },
  };
}

/**
 * What the packages hold but the server never loads.
 * @param {string} target
 */
function unusedFiles(target) {
  const others = TARGETS.filter((each) => each !== target);
  return [
    ...others.map((other) => `node_modules/onnxruntime-node/bin/*/${other.replace('-', '/')}`),
    'node_modules/@tesseract.js-data/*/4.0.0',
    'node_modules/@kubernetes',
    'dist/.stamp',
  ];
}

/**
 * @param {string} target
 * @param {string} folder
 */
async function bundle(target, folder) {
  const file = resolve(folder, `${name}-${version}-${target}.mcpb`);
  const [os, cpu] = target.split('-');
  const stage = await mkdtemp(join(tmpdir(), 'screen-control-bundle-'));
  say(`Bundling for ${target}...`);
  try {
    for (const path of CONTENTS) await cp(join(root, path), join(stage, path), { recursive: true });
    const platform = [`--os=${os}`, `--cpu=${cpu}`, ...(os === 'linux' ? ['--libc=glibc'] : [])];
    runNpm(['ci', '--omit=dev', '--include=optional', '--prefer-offline', ...platform], stage);
    await writeFile(join(stage, 'manifest.json'), JSON.stringify(manifestFor(target), undefined, 2));
    await writeFile(join(stage, '.mcpbignore'), unusedFiles(target).join('\n'));
    runTool('mcpb', ['validate', join(stage, 'manifest.json')]);
    // It would list every file.
    runTool('mcpb', ['pack', stage, file], { stdio: ['ignore', 'ignore', 2] });
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
  console.log(file);
}

await main(async () => {
  const { values, positionals } = parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true });
  const targets = positionals.length > 0 ? positionals : [`${process.platform}-${process.arch}`];
  const unknown = targets.find((target) => !TARGETS.includes(target));
  if (unknown) throw new Error(`There is no bundle for ${unknown}. The targets are: ${TARGETS.join(', ')}.`);
  installNodeModules();
  build();
  for (const target of targets) await bundle(target, values.out ?? root);
});
