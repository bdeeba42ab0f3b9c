// Writes the files that derive from the protocol and the steps' records. A test fails if one is out of date.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './lib/build.mjs';
import { installNodeModules } from './lib/install.mjs';
import { main, root, say } from './lib/run.mjs';

await main(async () => {
  installNodeModules();
  build();
  const { runnerImport } = await import('vite');
  const { module } = await runnerImport(join(root, 'scripts', 'generate', 'files.ts'), { configFile: false, root });
  for (const [path, contents] of Object.entries(module.GENERATED_FILES)) {
    writeFileSync(join(root, path), contents());
    say(`Wrote ${path}`);
  }
});
