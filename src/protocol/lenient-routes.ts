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
