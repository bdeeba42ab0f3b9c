import { startGame } from '../../desktop/game.js';
import { defineHandlers } from '../handler.js';

const NOTE =
  'The pointer is kept in the focused window, and the corner failsafe is off. ' +
  'A physical Esc, a change of focus, release_all or the watchdog ends game mode.';

export const gameHandlers = defineHandlers({
  gameStart: {
    lane: 'input',
    async run({ sensitivity, expect_hwnd }, context) {
      const { x, y } = await startGame(context, sensitivity, expect_hwnd);
      context.sessionLog.add('game', { action: 'start', sensitivity });
      return { center: [x, y], sensitivity, note: NOTE };
    },
  },
  gameMove: {
    lane: 'input',
    async run({ dx, dy, sensitivity, expect_hwnd }, context) {
      const job = await context.jobs.foreground(context, expect_hwnd);
      await context.supervisor.game.turn(job, { x: dx, y: dy }, sensitivity);
      context.sessionLog.add('game', { action: 'move', sensitivity: sensitivity ?? null });
      return {};
    },
  },
  gameStop: {
    lane: 'release',
    async run(_input, { supervisor, sessionLog }) {
      const { released } = await supervisor.releaseEverything();
      sessionLog.add('game', { action: 'stop', sensitivity: null });
      return { released };
    },
  },
  gameHeartbeat: {
    run(_input, { supervisor }) {
      supervisor.watchdog.feed();
      return { game_mode: supervisor.game.isOn };
    },
  },
});
