/** One field takes a program's name, an address or a path, where a launch has a field for each. */
export type Target = { app: string } | { url: string } | { file: string };

const PATH = /^([/\\~]|[a-z]:[/\\])/i;
const SCHEME = /^[a-z][a-z\d+.-]+:/i;
const LOCAL_SITE = /^(localhost|\d+(\.\d+){3}|[\w-]+(?=:\d))(:\d+)?([/?#]|$)/;
/** Only in small letters, as `org.gimp.GIMP` is a program. */
const SITE = /^([\p{Ll}\d-]+\.)+\p{Ll}{2,}(:\d+)?([/?#]|$)/u;
const PROGRAM_FILE = /\.(exe|app|bin|msc|cpl|bat|cmd)$/;

/** `menu` has the names of the system's menu, where one may look like a site. */
export function typedTarget(typed: string, menu: string[]): Target {
  const text = typed.trim();
  if (menu.some((name) => name.toLowerCase() === text.toLowerCase())) return { app: text };
  if (PATH.test(text)) return { file: text };
  if (LOCAL_SITE.test(text)) return { url: `http://${text}` };
  if (SITE.test(text) && (text.includes('/') || !PROGRAM_FILE.test(text))) return { url: `https://${text}` };
  return SCHEME.test(text) ? { url: text } : { app: text };
}

const SUBJECTS: Record<string, string> = { app: 'The name', url: 'The address', file: 'The file', args: 'Its command' };

/** A refusal begins with the name of a field, which the person has never seen. */
export function withoutFieldName(message: string): string {
  const [, field = '', problem = ''] = /^(app|url|file|args): (.*)/s.exec(message) ?? [];
  if (!field) return message;
  return problem.startsWith('"') ? `${problem}.` : `${SUBJECTS[field]} ${problem}.`;
}
