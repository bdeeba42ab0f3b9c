import { authorize } from '../../access/caller.js';
import { listingLines } from '../../agent/routines/listing.js';
import { saveRoutine } from '../../agent/routines/save.js';
import { defineHandlers } from '../handler.js';

export const routineHandlers = defineHandlers({
  routines: {
    run(_input, context) {
      const routines = context.routines.list();
      return { routines, text: listingLines(routines).join('\n') };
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
