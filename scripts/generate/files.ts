import { apiReference } from './api-reference.js';
import { pythonTypes } from './python-types.js';
import { stepTypes } from './step-types.js';

/** The committed files that derive from the source, by path. */
export const GENERATED_FILES: Record<string, () => string> = {
  'docs/api.md': apiReference,
  'src/protocol/step-types.ts': stepTypes,
  'clients/python/screen_control/_types.py': pythonTypes,
};
