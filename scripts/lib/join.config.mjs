// Vite's settings for the last step of the build. Node takes about a millisecond to find, read and link each module,
// which for a server's 500 is half of its start. So each program in dist is replaced by one of a few large files.
// The other modules stay where the compiler put them, for the SDK, and for programs that start seldom.
import { isAbsolute, join, posix, relative } from 'node:path';
import { defineConfig, normalizePath } from 'vite';
import { root } from './run.mjs';

const DIST = join(root, 'dist');
const PROGRAMS = ['cli/main', 'ocr/reader-main', 'sandbox/local/keeper-main', 'platform/windows/helper/main'];
/** Stands for the way from a joined file to dist, until that file has its name. */
const TO_DIST = '__TO_DIST__';
const STEP_IMPORT = 'import(/* @vite-ignore */ new URL(file, FOLDER).href)';

/** @param {string} id */
const pathInDist = (id) => normalizePath(relative(DIST, id));

/** @type {import('vite').Plugin} A module still finds files, such as a model or a program, from its own place. */
const keepPlaces = {
  name: 'keep-places',
  transform: {
    filter: { code: 'import.meta.url' },
    handler: (code, id) =>
      code.replaceAll('import.meta.url', `new URL('${TO_DIST}/${pathInDist(id)}', import.meta.url).href`),
  },
  renderChunk: (code, { fileName }) => code.replaceAll(TO_DIST, posix.dirname(fileName).replace(/[^/]+/g, '..')),
};

/** @type {import('vite').Plugin} Steps that were loaded from their folder would bring second copies of all they use. */
const includeSteps = {
  name: 'include-steps',
  enforce: 'pre',
  transform: {
    filter: { id: /agent\/act\/all-steps\.js$/ },
    handler(code) {
      if (!code.includes(STEP_IMPORT)) this.error(`It no longer has ${STEP_IMPORT}.`);
      return code.replace(STEP_IMPORT, `import.meta.glob('../steps/*.js', { eager: true })['../steps/' + file]`);
    },
  },
};

export default defineConfig({
  root,
  logLevel: 'warn',
  plugins: [includeSteps, keepPlaces],
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'esnext',
    outDir: DIST,
    emptyOutDir: false,
    copyPublicDir: false,
    license: { fileName: 'joined/LICENSES.md' },
    rolldownOptions: {
      input: Object.fromEntries(PROGRAMS.map((path) => [path, join(DIST, `${path}.js`)])),
      // Zod is a hundred modules, most of them languages that are never used. All other packages load as installed.
      external: (id) => /^[@\w]/.test(id) && !isAbsolute(id) && id !== 'zod',
      // Nothing may import a program: it would wait for ever for the `await` at that program's top level.
      preserveEntrySignatures: 'strict',
      output: { entryFileNames: '[name].js', chunkFileNames: 'joined/[name]-[hash].js', comments: false },
    },
  },
});
