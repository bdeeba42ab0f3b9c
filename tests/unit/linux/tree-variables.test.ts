import { expect, test } from 'vitest';
import { treeVariables } from '../../../src/platform/linux/atspi/variables.js';

test("GTK 2 gets the modules for a tree, once, after the person's own", () => {
  expect(treeVariables({})).toEqual({ GTK2_MODULES: 'gail:atk-bridge' });
  expect(treeVariables({ GTK2_MODULES: 'overlay:gail' })).toEqual({ GTK2_MODULES: 'overlay:gail:atk-bridge' });
});
