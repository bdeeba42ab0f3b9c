import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../lib/run.mjs';
import { makeBase } from './base.mjs';
import { buildah, IMAGE_CACHE } from './buildah.mjs';

const NAME = 'localhost/screen-control';

/** @param {string} folder */
function unpack(folder) {
  rmSync(folder, { recursive: true, force: true });
  const container = buildah(['from', '--pull=false', NAME]);
  try {
    run('cp', ['--archive', buildah(['mount', container]), folder]);
  } finally {
    buildah(['rm', container]);
  }
}

/** Builds the Containerfile, on `IMAGE_BASE` if that is set, and gives where its files and its settings are. */
export async function buildImage() {
  if (process.getuid?.() !== 0) throw new Error('Only root can build and unpack the image.');
  const base = process.env.IMAGE_BASE || makeBase();
  buildah(['build', '--layers', '--build-arg', `BASE=${base}`, '--tag', NAME, '.'], { isShown: true });
  const [files, settings] = [join(IMAGE_CACHE, 'files'), join(IMAGE_CACHE, 'settings.json')];
  unpack(files);
  writeFileSync(settings, buildah(['inspect', '--type', 'image', NAME]));
  return { IMAGE_FILES: files, IMAGE_SETTINGS: settings };
}
