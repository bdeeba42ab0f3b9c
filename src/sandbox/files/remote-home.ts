/** A pod's home, through the routes of `routes.ts`. */
import { type Endpoint, openRequest, requestJson } from '../../client/request.js';
import type { Home, HomeEntry } from '../types.js';

export function remoteHome(endpoint: Endpoint): Home {
  return {
    list: async (path, deep) => (await requestJson(endpoint, 'GET /home/list', { path, deep })).entries as HomeEntry[],
    read: (path) => openRequest(endpoint, 'GET /home/file', { path }),
    async write(path, contents, executable) {
      await requestJson(endpoint, 'PUT /home/file', { path, executable }, { upload: contents });
    },
    async makeFolder(path) {
      await requestJson(endpoint, 'PUT /home/folder', { path });
    },
  };
}
