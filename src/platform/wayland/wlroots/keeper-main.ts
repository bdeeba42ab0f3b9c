import { runKeeper } from '../../linux/clipboard-keeper.js';
import { connect } from '../connect.js';
import { DataControl, type SelectionKind } from './data-control.js';

await runKeeper<SelectionKind, Map<string, Buffer>>(async (kind) => {
  const connection = await connect(process.env);
  const close = (): void => connection.close();
  // The server started this keeper only because the compositor has the protocol.
  const selection = DataControl.open(connection, connection.bind('wl_seat'), kind, close) as DataControl;
  return {
    async isVacant() {
      const current = await selection.current();
      return Array.isArray(current) && current.length === 0;
    },
    take: (contents) => selection.offer({ contents, fetches: 0 }),
    close,
  };
});
