/** A program in memory with a form, which stores what its fields hold at Send or Enter. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { RoutineStore } from '../../../src/agent/routines/store.js';
import type { Call } from '../../../src/api/handler.js';
import type { AccessibleNode, Role } from '../../../src/platform/accessibility.js';
import { contains, type Point } from '../../../src/util/geometry.js';
import { removeFolder, temporaryFolder } from '../../support/server.js';
import { node, scene } from '../agent/scene.js';

/** The window has room for three columns of five. */
export function cell(id: string, role: Role, name: string, at: number, more: Partial<AccessibleNode> = {}) {
  const rect = { x: 12 + 40 * Math.floor(at / 5), y: 12 + 11 * (at % 5), width: 36, height: 9 };
  return node(id, role, name, { rect, ...(role === 'textbox' && { value: '' }), ...more });
}

export async function form(extra: AccessibleNode[] = []) {
  const dataDir = await temporaryFolder();
  onTestFinished(() => removeFolder(dataDir));
  const stage = scene([
    cell('name', 'textbox', 'Name', 0),
    cell('city', 'textbox', 'City', 1),
    cell('send', 'button', 'Send', 2),
    ...extra,
  ]);
  const { desktop, shown, services, send } = stage;
  services.routines = new RoutineStore(dataDir, async () => {});
  const stored: Record<string, string | undefined>[] = [];
  const fields = () => shown.nodes.filter(({ role }) => role === 'textbox');
  const clear = (): void => {
    for (const field of fields()) field.value = '';
  };
  const program = { afterSend: clear, clear, onClick: (_id: string): void => {} };
  let isSelected = false;

  const submit = (): void => {
    stored.push(Object.fromEntries(fields().map(({ id, value }) => [id, value])));
    program.afterSend();
  };
  const click = (): void => {
    const hit = shown.nodes.findLast(({ rect }) => rect && contains(rect, desktop.pointer as Point));
    if (!hit) return;
    for (const each of shown.nodes) each.states = each.states.filter((state) => state !== 'focused');
    const flipped = { checked: 'unchecked', unchecked: 'checked' } as const;
    hit.states = [...hit.states.map((state) => flipped[state as 'checked'] ?? state), 'focused'];
    if (hit.id === 'send') submit();
    program.onClick(hit.id);
  };
  const put = (text: string): void => {
    const field = fields().find(({ states }) => states.includes('focused'));
    if (field) field.value = (isSelected ? '' : field.value) + text;
    isSelected = false;
  };
  desktop.onEvent = (event) => {
    if (desktop.focused !== 1) return;
    if (event === 'up left') click();
    if (event === 'down Enter') submit();
    if (event === 'down KeyA') isSelected = true;
    if (event === 'down Backspace') put('');
    if (event === 'down KeyV') put(desktop.clipboard);
    if (event.startsWith('text ')) put(event.slice(5));
  };

  const save = (more: object = {}, call?: Partial<Call>) => {
    // The clock would otherwise run on to the call's time limit while the file is written.
    vi.setTimerTickMode('manual');
    return send('POST /api/routines', { name: 'entry', ...more }, call).finally(() =>
      vi.setTimerTickMode('nextTimerAsync'),
    );
  };
  return {
    ...stage,
    stored,
    program,
    save,
    folder: join(dataDir, 'routines'),
    byId: (id: string) => shown.nodes.find((each) => each.id === id) as AccessibleNode,
    run: (values: object = {}, more: object = {}) => send('POST /api/act', { routine: 'entry', with: values, ...more }),
    /** The refs of a look, by name. Of several alike, the last. */
    refs: async (): Promise<Record<string, string>> =>
      Object.fromEntries((await stage.look()).elements.map(({ name, ref }: Record<string, string>) => [name, ref])),
    async writeByHand(contents: string | Buffer, name = 'entry'): Promise<void> {
      await save({ name, steps: [{ do: 'read' }] });
      await writeFile(join(dataDir, 'routines', `${name}.json`), contents);
    },
  };
}

export const type = (label: string, text: string, more: object = {}) => ({ do: 'type', label, text, ...more });
export const SEND = { do: 'click', label: 'Send' };
export const CLEARED = { do: 'wait', condition: 'cleared' };
export const cleared = (...labels: string[]) => labels.map((label) => ({ ...CLEARED, label }));
