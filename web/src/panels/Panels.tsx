import type { ComponentType, TargetedKeyboardEvent } from 'preact';
import { useStore } from '../store.js';
import { Icon } from '../ui/Icon.js';
import { Activity } from './activity/Activity.js';
import { Connect } from './Connect.js';
import { Game } from './Game.js';
import { Keyboard } from './Keyboard.js';
import { Motion } from './Motion.js';
import { openPanel, PANEL_NAMES, type PanelName } from './open-panel.js';
import { Routines } from './routines/Routines.js';
import { Text } from './Text.js';
import { Windows } from './Windows.js';

const PANELS: Record<PanelName, ComponentType> = { Activity, Routines, Keyboard, Windows, Text, Motion, Game, Connect };

function onArrowKey(event: TargetedKeyboardEvent<HTMLElement>): void {
  const now = PANEL_NAMES.indexOf(openPanel.value);
  const index = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: -1 }[event.key];
  const name = index === undefined ? undefined : PANEL_NAMES.at(index % PANEL_NAMES.length);
  if (!name) return;
  event.preventDefault();
  openPanel.set(name);
  document.getElementById(`tab-${name}`)?.focus();
}

export function Panels() {
  const current = useStore(openPanel);
  const Panel = PANELS[current];
  return (
    <aside class="panels card">
      <div role="tablist" aria-label="Panels" onKeyDown={onArrowKey}>
        {PANEL_NAMES.map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            type="button"
            role="tab"
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onClick={() => openPanel.set(name)}
          >
            <Icon name={name.toLowerCase() as Lowercase<PanelName>} />
            {name}
          </button>
        ))}
      </div>
      <div key={current} class="stack" role="tabpanel" aria-labelledby={`tab-${current}`}>
        <Panel />
      </div>
    </aside>
  );
}
