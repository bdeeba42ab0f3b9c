import { authorize } from '../../access/caller.js';
import { listingLines } from '../../agent/routines/listing.js';
import { saveRoutine } from '../../agent/routines/save.js';
import { defineHandlers } from '../handler.js';

export const routineHandlers = defineHandlers({
  routines: {
    run(_input, context) {
      const routines = context.routines.list();
      // A caller that cannot type one need not know of them.
      const secrets = context.call.caller.level === 'view' ? [] : context.secrets.list();
      return { routines, text: listingLines(routines, secrets).join('\n') };
    },
  },
  saveRoutine: {
    run(input, context) {
      // They may be any caller's, and hold what it typed.
      if (input.batches?.length) authorize(context.call.caller, 'session');
      return saveRoutine(input, context);
    },
  },
  routine: { run: ({ name }, { routines }) => ({ routine: routines.read(name) }) },
  removeRoutine: { run: ({ name }, { routines }) => routines.remove(name).then(() => ({ removed: name })) },
});
