import type { CallToolResult } from '@modelcontextprotocol/server';
import { STEPS } from '../agent/act/all-steps.js';
import { fieldsOf, stepSchemas } from '../api/schemas.js';
import type { Hints, Property } from './flat-schema.js';
import { flatSchema, MAIN_BUTTONS, plain } from './flat-schema.js';
import type { Fields, Tool } from './tool.js';

function asTextAndImage({ text, b64, media_type }: Fields): CallToolResult['content'] {
  const image = b64 ? [{ type: 'image' as const, data: String(b64), mimeType: String(media_type) }] : [];
  return [{ type: 'text', text: String(text) }, ...image];
}

const whichWindow = { hwnd: {}, title: 'Part of a window title' };

/** An object is asked for as JSON text, since some clients refuse a schema that lists no properties for one. */
const AS_TEXT = { type: 'string' } as const;

/** Most fields of a step need no words here, as their record's `help` explains them. */
const STEP_HINTS: Hints = {
  near: 'Text in the same row or group',
  nth: 'From 1',
  frame: 'An image\'s frame, or "screen" for desktop pixels',
  timeout: 'Seconds',
  checked: 'true ticks, false clears',
  button: MAIN_BUTTONS,
  keys: { type: 'string', description: 'One chord, such as enter or ctrl+s' },
};

function flatStep(): Property {
  const schemas = stepSchemas();
  const names = schemas.flatMap(fieldsOf).map(([name]) => name);
  return flatSchema(schemas, { ...plain(...names), ...STEP_HINTS });
}

const ACT_DESCRIPTION = `Run steps in a window (default: the focused one), stop at the first surprise, and tell what changed.
A target is a ref, a label (visible text; narrow with near, role or nth) or x,y,frame. Labels are awaited and scrolled to.
Later steps follow a dialog that a step opens, and return when it closes. In a file chooser, type the path and click its button.
${STEPS.map(({ name, help }) => `${name}: ${help}`).join('\n')}
Outcomes: confirmed (read back), sent (not checked), no_change, failed.`;

export const AGENT_TOOLS: Tool[] = [
  {
    name: 'look',
    description: 'Describe a window (default: the focused one) as elements with refs, and list the other windows.',
    effect: 'read',
    fields: {
      ...whichWindow,
      screen: 'All that is visible',
      region: { type: 'string', description: 'x,y,w,h in desktop pixels; zooms the image' },
      find: 'Only elements with this text, also those out of view',
      boxes: 'Add coordinates',
      image: 'Add a picture (about 1,500 tokens)',
      marks: 'A picture with the refs drawn on it',
      max_elements: {},
    },
    route: 'POST /api/look',
    present: asTextAndImage,
  },
  {
    name: 'act',
    description: ACT_DESCRIPTION,
    effect: 'input',
    fields: {
      ...whichWindow,
      steps: { items: flatStep() },
      routine: AS_TEXT,
      with: AS_TEXT,
      reply: 'image replaces the changes',
      background: "Leave the user's pointer and focus alone",
    },
    route: 'POST /api/act',
    present: asTextAndImage,
    presentError: (body) => (body.text ? asTextAndImage(body) : undefined),
  },
  {
    name: 'routines',
    description: 'List routines and secrets, or save your last acts by name.',
    effect: 'input',
    fields: { name: {}, last: {}, params: { ...AS_TEXT, description: '{"blank":"value"}' }, description: {} },
    route: 'POST /api/routines',
    routeWithoutArguments: 'GET /api/routines',
    present: asTextAndImage,
  },
];
