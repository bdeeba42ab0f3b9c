import { noteFetch, type Offer, type Selection } from '../clipboard.js';
import { readPipe, writePipe } from '../pipes.js';
import type { Connection, WaylandObject } from '../wire/connection.js';
import { pipe } from '../wire/libc.js';

export const DATA_CONTROL_MANAGERS = ['ext_data_control_manager_v1', 'zwlr_data_control_manager_v1'] as const;

/** The primary selection is the text that was last selected, which a middle click pastes. */
const KINDS = ['selection', 'primary_selection'] as const;
export type SelectionKind = (typeof KINDS)[number];

/** The clipboard as clipboard managers reach it, with no need of a window or the focus. KDE has it too. */
export class DataControl implements Selection {
  private readonly device: WaylandObject;
  private readonly offers = new Map<number, { object: WaylandObject; types: string[] }>();
  private selected = 0;
  private ours: Offer | undefined;

  private constructor(
    private readonly connection: Connection,
    private readonly manager: WaylandObject,
    seat: WaylandObject,
    private readonly kind: SelectionKind,
    private readonly onLost: () => void,
  ) {
    this.device = manager.create('get_data_device', 'data_control_device', seat.id);
    this.device.on('data_offer', (id: number) => {
      const types: string[] = [];
      const object = connection.adopt('data_control_offer', id).on('offer', (type) => types.push(type));
      this.offers.set(id, { object, types });
    });
    for (const event of KINDS) {
      this.device.on(event, (id: number) => {
        if (event === kind) this.selected = id;
        this.dropUnselected();
      });
    }
  }

  /** Undefined where the compositor does not offer it. `onLost` is called when an offer of ours ends. */
  static open(
    connection: Connection,
    seat: WaylandObject,
    kind: SelectionKind,
    onLost: () => void,
  ): DataControl | undefined {
    const name = DATA_CONTROL_MANAGERS.find((manager) => connection.find(manager));
    const version = name === 'zwlr_data_control_manager_v1' && kind === 'primary_selection' ? 2 : 1;
    if (!name || (connection.find(name)?.version ?? 0) < version) return undefined;
    return new DataControl(connection, connection.bind(name, version), seat, kind, onLost);
  }

  async current(): Promise<Offer | string[]> {
    await this.connection.roundTrip();
    return this.ours ?? this.offers.get(this.selected)?.types ?? [];
  }

  async receive(type: string, signal: AbortSignal): Promise<Buffer> {
    const offer = this.offers.get(this.selected);
    if (!offer) return Buffer.alloc(0);
    const { reading, writing } = pipe();
    offer.object.send('receive', type, writing);
    return readPipe(reading, signal);
  }

  async offer(offer: Offer): Promise<void> {
    this.device.send(`set_${this.kind}`, offer.contents.size > 0 ? this.sourceFor(offer).id : 0);
    await this.connection.roundTrip();
  }

  private dropUnselected(): void {
    for (const [id, { object }] of this.offers) {
      if (id === this.selected) continue;
      object.destroy();
      this.offers.delete(id);
    }
  }

  private sourceFor(offer: Offer): WaylandObject {
    const source = this.manager.create('create_data_source', 'data_control_source');
    for (const type of offer.contents.keys()) source.send('offer', type);
    source.on('send', async (type: string, fd: number) => {
      await writePipe(fd, offer.contents.get(type) ?? Buffer.alloc(0));
      noteFetch(offer, type);
    });
    source.on('cancelled', () => {
      source.destroy();
      if (this.ours !== offer) return;
      this.ours = undefined;
      this.onLost();
    });
    this.ours = offer;
    return source;
  }
}
