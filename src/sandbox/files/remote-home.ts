/** A pod's home, through the routes of `routes.ts`. */
import { type Endpoint, openRequest, requestJson } from '../../client/request.js';
import type { Home, HomeEntry } from '../types.js';

export function remoteHome(endpoint: Endpoint): Home {
  return {
    list: async (path, deep) => (await requestJson(endpoint, 'GET /home/list', { path, deep })).entries as HomeEntry[],
    read: (path) => openRequest(endpoint, 'GET /home/file', { path }),
    async write(path, contents, mode) {
      await requestJson(endpoint, 'PUT /home/file', { path, mode }, { upload: contents });
    },
    async makeFolder(path, mode) {
      await requestJson(endpoint, 'PUT /home/folder', { path, mode });
    },
  };
}
