import { invalidArgument } from './errors.js';

/**
 * The only routes that ignore unknown fields: those whose clients were promised it by the original, and the one whose
 * format the model vendors extend. The original's `/api/keys` is not here, as a misspelt limit would give a key more.
 */
const LENIENT_PATHS =
  `info capabilities monitors screenshot vision/frame vision/diff stream ocr held release_all mouse key
  game windows window window/wait window/capture window/input-mode window/children window/post desktops desktop launch
  session session/clear computer`.split(/\s+/);

export function ignoresUnknownFields(route: string): boolean {
  return LENIENT_PATHS.includes(route.replace(/^\w+ \/api\//, ''));
}

/** The original begins a drag at 0,0 if it is given no start. A start under an unknown name must not pass for none. */
export function refuseMisnamedStart(fields: Record<string, unknown>, known: string[]): void {
  if ((fields.x1 ?? fields.y1 ?? fields.x2) != null) return;
  const stray = Object.keys(fields).find((name) => fields[name] != null && !known.includes(name));
  if (stray) throw invalidArgument(stray.slice(0, 80), 'is not a field of drag', 'Give its start as x1 and y1.');
}
