/** Reads trees, and acts on their nodes, inside a helper process. */
import type { NodeAction } from '../../accessibility.js';
import type { Win32 } from '../native/api.js';
import { performByMessage } from './control-messages.js';
import { CONTROL_ID, Controls } from './controls.js';
import { MsaaElements } from './msaa-elements.js';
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
  private readonly msaa: MsaaElements;

  constructor(private readonly api: Win32) {
    this.msaa = new MsaaElements(api);
  }

  async read({ hwnds, maxNodes, route }: TreeRequest, report: SendNodes): Promise<{ truncated: boolean }> {
    this.automation ??= Automation.create(this.api);
    this.automation?.forget();
    this.msaa.forget();
    const tree = new NodeCollector(maxNodes, report);
    for (const hwnd of hwnds) {
      const answered = route !== 'controls' && (await this.automation?.read(hwnd, tree, route === 'stepwise'));
      if (!answered) await new Controls(this.api, tree, this.msaa.keep).read(hwnd);
    }
    await tree.save();
    return { truncated: tree.truncated };
  }

  /** Undefined if the last read did not give that node. */
  async perform(id: string, action: NodeAction): Promise<boolean | undefined> {
    if (id.startsWith(CONTROL_ID)) return performByMessage(this.api, Number(id.slice(CONTROL_ID.length)), action);
    return this.automation?.perform(id, action) ?? this.msaa.perform(id, action);
  }
}
