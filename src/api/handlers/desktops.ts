import { createDesktop, desktopsOf, switchDesktop } from '../../desktop/virtual-desktops.js';
import { defineHandlers } from '../handler.js';

export const desktopHandlers = defineHandlers({
  desktops: { run: async (_input, { backend }) => ({ desktops: await desktopsOf(backend).list() }) },

  switchDesktop: {
    lane: 'input',
    async run({ number }, context) {
      await switchDesktop(context, number);
      return { switched: number };
    },
  },

  createDesktop: { lane: 'input', run: async (_input, context) => ({ created: await createDesktop(context) }) },
});
