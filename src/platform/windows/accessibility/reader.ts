/** Reads trees inside a helper process. */
import type { Win32 } from '../native/api.js';
import { Controls } from './controls.js';
import { NodeCollector, type SendNodes } from './node-collector.js';
import { Automation } from './uia.js';

/** From the fastest to the safest: one request for all, one for each element, or no UI Automation. */
export type Route = 'whole' | 'stepwise' | 'controls';

export interface TreeRequest {
  /** A window, then its open menus. */
  hwnds: number[];
  maxNodes: number;
  route: Route;
}

export class TreeReader {
  private automation: Automation | undefined;

  constructor(private readonly api: Win32) {}

  async read({ hwnds, maxNodes, route }: TreeRequest, report: SendNodes): Promise<{ truncated: boolean }> {
    this.automation ??= Automation.create(this.api);
    this.automation?.forget();
    const tree = new NodeCollector(maxNodes, report);
    for (const hwnd of hwnds) {
      const answered = route !== 'controls' && (await this.automation?.read(hwnd, tree, route === 'stepwise'));
      if (!answered) await new Controls(this.api, tree).read(hwnd);
    }
    await tree.save();
    return { truncated: tree.truncated };
  }

  reveal(id: string): boolean {
    return this.automation?.reveal(id) ?? false;
  }
}
