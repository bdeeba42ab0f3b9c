/** What is private with no rule from the owner. A match too many takes a window from every user, so these are narrow. */
import type { ProcessInfo } from '../../platform/host.js';

/** Whole names in lower case, where `*` stands for any text. */
const anyOf = (names: string): RegExp => new RegExp(`^(${names.trim().replaceAll('*', '.*').replace(/,\s*/g, '|')})$`);

const PASSWORD_MANAGERS = anyOf(`
  keepass, keepass2, keepassx*, keeweb, macpass, strongbox, 1password*, bitwarden, bitwarden-*, enpass, dashlane,
  keeperpasswordmanager, keeper password manager, proton pass, proton-pass, protonpass, lastpass, nordpass, roboform,
  pwsafe, passwordsafe, gnome-passwordsafe, qtpass, buttercup, seahorse, secrets, kwalletmanager*, keychain access,
  passwords, passwordsmenubarextra
`);

const PASSWORD_PROMPTS = anyOf(`
  *polkit*, *policykit*, *askpass*, pinentry, pinentry-*, gcr-prompter, kwalletd*, ksecretd, kdesu, lxqt-sudo,
  credentialuibroker, credential dialog xaml host, securityagent, coreautha
`);

const BROWSERS = anyOf(
  'chrome, google chrome*, chromium*, msedge, microsoft edge*, brave*, vivaldi*, opera, firefox*, librewolf*',
);
const EXTENSIONS = '1password|bitwarden|dashlane|enpass|keepassxc|keeper|lastpass|nordpass|proton pass|roboform';
/** More may follow, such as "Private Browsing" or the name of a profile. */
const FIREFOX_NAME = ' [-–—] (mozilla firefox|librewolf)';
const BROWSER_NAME = `($|${FIREFOX_NAME}| [-–—] (google chrome|chromium|microsoft edge|brave|vivaldi|opera)\\b)`;

/** A page that is only about a password manager has more in its title. */
const VAULT_TITLES = [
  // An extension's own window in Firefox, which begins with "Extension" in the user's language.
  new RegExp(`^\\S+ ?: \\((${EXTENSIONS})`),
  new RegExp(`^(${EXTENSIONS}|(google )?password manager)${BROWSER_NAME}`),
  // Firefox's own list. In other browsers this is some site's page.
  new RegExp(`^passwords${FIREFOX_NAME}`),
  / \| (bitwarden|vaultwarden) web( vault)?($| [-–—] | and \d)/,
];

/** `web/src/main.tsx` sets it before it draws anything. The port tells it from a page that is about this product. */
const OWN_PAGE = /(^|\s)screen control · \S+:\d+(\s|$)/;

/** `org.keepassxc.KeePassXC` is a class too. Nix wraps a program as `.name-wrapped`. */
const bare = (name: string): string =>
  name.toLowerCase().replace(/^\.|^(org|com|io|me)\..*\.|(\.exe|-wrapped|\.appimage)$/g, '');

const isListed = (name: string): boolean => PASSWORD_MANAGERS.test(bare(name)) || PASSWORD_PROMPTS.test(bare(name));

export function isPasswordPrompt(className: string, program: ProcessInfo | undefined): boolean {
  return [className, program?.name, program?.executable].some((name) => name && PASSWORD_PROMPTS.test(bare(name)));
}

export function holdsPasswords({ name, executable = name }: ProcessInfo): boolean {
  return isListed(name) || isListed(executable);
}

/** The program that draws the notifications of Windows, which do not tell whose they are. */
export function showsNotifications(program: ProcessInfo | undefined): boolean {
  return !!program && bare(program.name) === 'shellexperiencehost';
}

export function isBrowser(className: string, program: ProcessInfo | undefined): boolean {
  return [className, program?.name ?? ''].some((name) => BROWSERS.test(name.toLowerCase().replace(/\.exe$/, '')));
}

/** The title is in lower case, with plain spaces. */
export function isOwnPage(title: string): boolean {
  return OWN_PAGE.test(title);
}

/** The class tells where the program does not: it may run in Mono or a shared Electron, or have no known pid. */
export function isPrivateByDefault(title: string, className: string, program: ProcessInfo | undefined): boolean {
  if (isOwnPage(title) || isListed(className) || (program && holdsPasswords(program))) return true;
  return isBrowser(className, program) && VAULT_TITLES.some((pattern) => pattern.test(title));
}
