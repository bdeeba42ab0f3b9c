import type { AccessibilityBus } from '../../../src/platform/linux/atspi/bus.js';
import type { Element } from '../../../src/platform/linux/atspi/element.js';
import { connect, listPrograms } from '../../../src/platform/linux/atspi/registry.js';
import { ignore } from '../../../src/util/async.js';
import { until } from '../../support/wait.js';
import { search } from './person.js';
import type { Session } from './session.js';

/** Plasma 6's consent dialog, as the person sees it. Qt shows it to us while a server has accessibility on. */
export class KdeDialog {
  private constructor(private readonly accessibility: AccessibilityBus) {}

  static async watch({ env }: Session): Promise<KdeDialog> {
    return new KdeDialog(await connect(env));
  }

  async isOpen(): Promise<boolean> {
    return (await this.button('Share')) !== undefined;
  }

  async press(label: 'Share' | 'Cancel'): Promise<void> {
    await (await until('the dialog', () => this.button(label))).press();
    await until('the dialog to close', async () => !(await this.isOpen()));
  }

  async close(): Promise<void> {
    this.accessibility.close();
  }

  private async button(label: string): Promise<Element | undefined> {
    for (const { root } of await listPrograms(this.accessibility)) {
      const found = await search(root, (role, name) => role.endsWith('button') && name === label).catch(ignore);
      if (found) return found;
    }
    return undefined;
  }
}
