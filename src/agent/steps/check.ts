import { invalidArgument } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { centerOf, contains } from '../../util/geometry.js';
import type { Batch } from '../act/batch.js';
import { setExpansion, setTick } from '../act/choosing/set-state.js';
import { aimToClick, controlOf, expansionOf, type ToggleAim } from '../act/choosing/toggle.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { pageOf } from '../act/overlay.js';
import { defineStep, type StepOf } from '../act/step-record.js';
import { requireTarget, TARGET_FIELDS } from '../act/target.js';
import { unusable } from '../act/target-errors.js';
import { aimInBackground, type BackgroundAim } from '../background/aim.js';
import { ancestorsOf, CONTROLS, type Element, ITEMS, is, isInside, TOGGLES, tickStateOf } from '../see/element.js';

const STEP_FIELDS = {
  ...TARGET_FIELDS,
  checked: field.boolean.default(true).describe('Ticked, on or expanded. With false, the opposite'),
};
type Step = StepOf<typeof STEP_FIELDS>;

function adviceFor({ role }: Element): string {
  return role === 'menuitem'
    ? 'Some menus tell only of ticks that are set. If it takes a tick, it has none now: click it to set it.'
    : 'Name a check box, a switch or an item of a tree, or use click.';
}

const hasState = (element: Element): boolean => !!(tickStateOf(element) ?? expansionOf(element));
const USE = { prefers: hasState, isPressed: true };

/** The elements of the same row, where the element is a row or a part of one. */
function rowOf(element: Element, elements: readonly Element[]): Element[] {
  const row = [element, ...ancestorsOf(element)].find(
    ({ role }) => ITEMS.has(role) && role !== 'cell' && role !== 'tab',
  );
  if (row) return elements.filter((each) => isInside(each, row));
  const { rect, role } = element;
  const holder = role === 'cell' ? ancestorsOf(element).find((each) => each.role !== 'cell') : element.parent;
  if (!rect || !holder) return [];
  const { y } = centerOf(rect);
  const isLevel = ({ rect: other }: Element): boolean => !!other && y >= other.y && y < other.y + other.height;
  return elements.filter((each) => isInside(each, holder) && isLevel(each) && (role === 'cell' || !each.name));
}

/** The element, or the only control with a state in its row. */
function stateHolder(element: Element, elements: readonly Element[]): Element | undefined {
  const control = controlOf(element);
  if (hasState(control)) return control;
  if (CONTROLS.has(control.role) && !ITEMS.has(control.role)) return undefined;
  const row = rowOf(control, elements);
  const boxes = row.filter((each) => tickStateOf(each) && (TOGGLES.has(each.role) || each.role === 'cell'));
  const found = boxes.length > 0 ? boxes : row.filter((each) => expansionOf(each) && ITEMS.has(each.role));
  return found.length === 1 ? found[0] : undefined;
}

async function check(batch: Batch, { checked }: Step, target: BackgroundAim, aimed?: ToggleAim): Promise<StepOutcome> {
  const { refs } = batch.context;
  const { elements } = await batch.view('tree');
  const { point } = target;
  const isThere = (each: Element): boolean =>
    !!point && !!each.rect && !is(each, 'offscreen') && contains(each.rect, point);
  const element = target.element ?? elements.findLast((each) => CONTROLS.has(each.role) && isThere(each));
  if (!element) throw invalidArgument('x, y', 'no control is known at that point', 'Use click.');
  // Some toolkits tell that a row has a box only once it is ticked.
  const mayHaveBox = checked && ['option', 'cell'].includes(element.role) && !pageOf(element);
  const control = stateHolder(element, elements) ?? (mayHaveBox ? element : undefined);
  if (!control) throw unusable(refs, element, 'does not tell whether it is checked', adviceFor(element));
  // The button of a section that folds is called a toggle too.
  const folds = expansionOf(control) && (control.role === 'button' || !tickStateOf(control));
  const done = folds
    ? await setExpansion(batch, control, checked)
    : await setTick(batch, control, checked, control === element ? aimed : undefined);
  return withDetail(done, target.detail);
}

export default defineStep({
  name: 'check',
  summary:
    'Sets a check box, switch, toggle or radio button, or opens or closes an item of a tree, whatever its state was.',
  checkSummary: 'That it has that state. An item whose menu has closed may be `sent`.',
  help: 'target (box, switch, tree item), checked?',
  fields: STEP_FIELDS,
  audit: {},
  worksInWindow: () => true,
  mayOpenDialog: () => true,
  validate: requireTarget,
  async run(batch, step) {
    const target = await aimToClick(batch, step, USE);
    return check(batch, step, target, target);
  },
  runInBackground: async (batch, step) => check(batch, step, await aimInBackground(batch, step, USE)),
});
