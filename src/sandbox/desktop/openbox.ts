/** The window manager's settings: ours, so that the sandbox is the same whatever the user's own are. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const actions = (names: string[]): string => names.map((name) => `<action name="${name}"/>`).join('');
const left = (gesture: string, ...names: string[]): string =>
  `<mousebind button="Left" action="${gesture}">${actions(names)}</mousebind>`;

// A wheel over the background, and most chords, are left unbound: they are meant for programs.
const settings = (menu: string): string => `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <focus><focusNew>yes</focusNew><followMouse>no</followMouse></focus>
  <theme><name>Clearlooks</name><titleLayout>NLIMC</titleLayout><animateIconify>no</animateIconify></theme>
  <desktops><number>4</number><popupTime>0</popupTime></desktops>
  <menu><file>${menu.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</file></menu>
  <keyboard><keybind key="A-Tab">${actions(['NextWindow'])}</keybind></keyboard>
  <mouse>
    <context name="Client">
      ${left('Press', 'Focus', 'Raise')}
      <mousebind button="Right" action="Press">${actions(['Focus', 'Raise'])}</mousebind>
    </context>
    <context name="Titlebar">
      ${left('Press', 'Focus', 'Raise')}${left('Drag', 'Move')}${left('DoubleClick', 'ToggleMaximize')}
    </context>
    <context name="Top Left Right Bottom TLCorner TRCorner BLCorner BRCorner">${left('Drag', 'Resize')}</context>
    <context name="Iconify">${left('Click', 'Iconify')}</context>
    <context name="Maximize">${left('Click', 'ToggleMaximize')}</context>
    <context name="Close">${left('Click', 'Close')}</context>
    <context name="Root">
      <mousebind button="Right" action="Press"><action name="ShowMenu"><menu>root-menu</menu></action></mousebind>
    </context>
  </mouse>
</openbox_config>
`;

const menu = (terminal: string): string => `<openbox_menu xmlns="http://openbox.org/3.4/menu">
  <menu id="root-menu" label="Sandbox">
    <item label="Terminal"><action name="Execute"><command>${terminal}</command></action></item>
    <menu id="client-list-combined-menu"/>
  </menu>
</openbox_menu>
`;

/** Writes the settings into `folder`. With these arguments openbox prints a line once it manages the screen. */
export async function openboxArguments(folder: string, terminalCommand: string): Promise<string[]> {
  const [settingsFile, menuFile] = [join(folder, 'openbox.xml'), join(folder, 'menu.xml')];
  await writeFile(menuFile, menu(terminalCommand));
  await writeFile(settingsFile, settings(menuFile));
  return ['--sm-disable', '--config-file', settingsFile, '--startup', 'echo ready'];
}
