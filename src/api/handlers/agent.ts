import { look } from '../../agent/look.js';
import { type PreparedAct, prepareAct, runPrepared } from '../../agent/routines/run.js';
import { vendorSteps } from '../../agent/vendors/as-steps.js';
import { runVendorCall } from '../../agent/vendors/index.js';
import { invalidArgument, toScreenControlError } from '../../protocol/errors.js';
import type { StepResult } from '../../protocol/operations/agent.js';
import { type Context, defineHandlers, Media } from '../handler.js';

/** A step's `value` and `detail` may hold typed text, and are left out. */
function logSteps(steps: StepResult[] | undefined, { sessionLog }: Context): void {
  if (steps) sessionLog.add('act', { steps: steps.map((step) => ({ do: step.do, outcome: step.outcome })) });
}

export const agentHandlers = defineHandlers({
  look: { run: (input, context) => look(context, input, context.sandbox) },
  act: {
    lane: 'input',
    givesWayItself: true,
    parse: (input, { routines }) => prepareAct(input, routines),
    async run(input, context) {
      if (input.routine && context.call.takeover) {
        throw invalidArgument('X-Takeover', "a routine is never the person's own input", 'Send it without the header.');
      }
      const reply = await runPrepared(input as PreparedAct, context).catch((error: unknown) => {
        // The steps before the one that stopped the batch did happen.
        logSteps(toScreenControlError(error).details.steps as StepResult[] | undefined, context);
        throw error;
      });
      logSteps(reply.steps, context);
      return reply;
    },
  },
  computer: {
    lane: 'input',
    givesWayItself: true,
    async run(input, context) {
      const reply = await runVendorCall(input, context);
      context.sessionLog.add('computer', { actions: vendorSteps(input).map((step) => step.do) });
      // Not a plain reply, which would get an `ok`: vendors refuse fields that they do not know.
      return new Media('application/json', Buffer.from(JSON.stringify(reply)));
    },
  },
});
