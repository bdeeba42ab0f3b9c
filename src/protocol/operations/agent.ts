import { z } from 'zod';
import * as field from '../fields.js';
import { operation } from '../operation.js';
import { type AnyStep, type Routine, steps } from '../routine.js';
import type { Step } from '../step-types.js';
import { PictureReply } from './screen.js';

const REPLY_KINDS = ['changes', 'image', 'none'] as const;

export type { AnyStep };

export const SeenWindow = z.object({
  hwnd: z.int(),
  title: z.string(),
  box: field.box.nullable().describe('[x, y, width, height]; null where the platform hides it'),
  focused: z.boolean(),
  minimized: z.boolean(),
});
export type SeenWindow = z.infer<typeof SeenWindow>;

export const SeenElement = z.object({
  ref: z.string(),
  role: z.string(),
  name: z.string(),
  guess: z.string().optional().describe('What it seems to show, where its program does not say. A label reaches it'),
  value: z.string().optional(),
  states: z.array(z.string()).optional(),
  box: field.box.nullable().describe('[x, y, width, height] in desktop pixels; null when it has no place'),
  hwnd: z.int().optional().describe('Its window, in a look at the whole screen'),
});
export type SeenElement = z.infer<typeof SeenElement>;

export const StepResult = z.object({
  do: z.string(),
  outcome: z.enum(['confirmed', 'sent', 'no_change', 'failed', 'skipped']),
  detail: z.string().optional(),
  value: z.string().optional(),
  more: z.int().optional().describe('Of `read`: the `offset` of the next part'),
});
export type StepResult = z.infer<typeof StepResult>;

export const Change = z.object({
  change: z.enum(['added', 'removed', 'changed']),
  window: SeenWindow.optional(),
  element: SeenElement.optional(),
});
export type Change = z.infer<typeof Change>;

export const FocusLoss = z.object({
  hwnd: z.int().describe('The window or menu that took it'),
  menu: z.boolean().optional(),
  given_back: z.boolean(),
});
export type FocusLoss = z.infer<typeof FocusLoss>;

export const whichWindow = {
  hwnd: field.realHwnd.optional(),
  title: field.words.optional().describe("Part of a window's title"),
};
export const compactText = z.string().describe('The same in few tokens, for a model to read');

export const agentOperations = {
  look: operation({
    route: 'POST /api/look',
    summary: 'Describe a window as elements with refs, from its accessibility tree and OCR',
    needs: 'view',
    takesFiller: true,
    input: z.strictObject({
      ...whichWindow,
      screen: field.boolean.default(false).describe('All that is visible, not one window'),
      region: field.region.optional(),
      find: field.words.optional().describe('Only elements that hold this text, those out of view too'),
      boxes: field.boolean.default(false).describe('Put coordinates in the text'),
      image: field.boolean.default(false).describe('Add a picture'),
      marks: field.boolean.default(false).describe('A picture with the refs drawn on it'),
      max_elements: field
        .integer(0, 2000)
        .optional()
        .describe('By default, about 150 lines. 0 gives the picture alone'),
    }),
    output: z.object({
      window: SeenWindow.nullable(),
      via: z.enum(['accessibility', 'ocr', 'accessibility+ocr', 'none']),
      elements: z.array(SeenElement),
      truncated: z.boolean(),
      windows: z.array(SeenWindow).describe('The other windows'),
      sandbox: z.boolean().optional(),
      text: compactText,
      ...PictureReply.partial().shape,
    }),
  }),
  act: operation({
    route: 'POST /api/act',
    summary:
      'Run steps as one unit, check each, and stop at the first surprise. An error keeps steps, changes and text, and has `sent_input: false` if it is certain that none went out',
    needs: 'control',
    takesFiller: true,
    input: z.strictObject({
      ...whichWindow,
      steps: steps.optional().describe('Required, unless `routine` is given'),
      routine: z
        .union([z.string().min(1), z.looseObject({}) as unknown as typeof Routine], 'must be the name of a routine')
        .optional()
        .describe('The name of a saved routine, or a whole one. `hwnd` or `title` replaces its window'),
      with: field.namedTexts.optional().describe("The values for the routine's blanks"),
      reply: field.choice(REPLY_KINDS).default('changes').describe('What the reply shows after the steps'),
      background: field.boolean
        .default(false)
        .describe("Leave the person's pointer and focus alone. A step that cannot do so fails"),
    }),
    output: z.object({
      steps: z.array(StepResult as z.ZodType<StepResult & Pick<Step, 'do'>>),
      changes: z.array(Change),
      outputs: z.record(z.string(), z.string()).optional().describe('What each `read` step with `as` has read'),
      form: z
        .enum(['cleared', 'gone', 'kept'])
        .optional()
        .describe(
          'Of a routine: what its last command did to the fields that it had filled. `cleared`: emptied them, or closed their window. `gone`: that window shows something else, which may be an error',
        ),
      emptied: z.array(z.string()).optional().describe('With `form`: the labels of the fields that are empty again'),
      left_open: z
        .array(SeenWindow)
        .optional()
        .describe('Of a routine: new windows of its program, such as an error box. Absent if the screen was not read'),
      focus_lost: z
        .array(FocusLoss)
        .optional()
        .describe("With `background`: each time that a program took the person's focus"),
      text: compactText,
      ...PictureReply.partial().shape,
    }),
  }),
};
