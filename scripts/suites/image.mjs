import { buildImage } from '../image/build.mjs';

export default {
  timeoutSeconds: 180,
  onlyByName: true,
  workers: 1,
  platforms: ['linux'],
  packages: ['buildah', 'debootstrap', 'debian-archive-keyring', 'bubblewrap', 'socat'],
  prepare: buildImage,
};
