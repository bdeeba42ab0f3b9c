import type { ComponentChildren } from 'preact';
import type { Point } from '../geometry.js';
import { connection, type HeldState, held, info } from '../server/state.js';
import { Store, useStore } from '../store.js';
import { clockTime } from '../ui/format.js';

/** The desktop pixel under the person's pointer. */
export const pointerPlace = new Store<Point | undefined>(undefined);

function Fact(props: { name: string; hint: string; notable?: boolean; children: ComponentChildren }) {
  return (
    <div title={props.hint} data-notable={props.notable}>
      <dt>{props.name}</dt>
      <dd>{props.children}</dd>
    </div>
  );
}

function PointerPlace() {
  const place = useStore(pointerPlace);
  return <span class="place">{place && `${place.x}, ${place.y}`}</span>;
}

function failsafeOf(state: HeldState, isArmed: boolean | undefined): string {
  if (state.failsafe_tripped) return 'tripped';
  if (state.game_mode) return 'off in game mode';
  return isArmed ? 'armed' : 'unavailable';
}

/** Held input and the safety rules. */
export function StatusBar() {
  const known = useStore(held);
  const isArmed = useStore(info)?.failsafe;
  const state = useStore(connection) === 'live' ? known : undefined;
  const down = state ? [...state.keys, ...state.buttons.map((button) => `${button} button`)] : [];
  const fired = state?.last_watchdog;
  const ifKnown = (text: string | undefined): string => (state && text) || '–';
  return (
    <footer class="status-bar">
      <dl>
        <Fact name="Held" hint="Keys and buttons that are down now" notable={down.length > 0}>
          {down.length > 0 ? down.map((name) => <kbd key={name}>{name}</kbd>) : ifKnown('nothing')}
        </Fact>
        <Fact name="Game mode" hint="Keeps the pointer inside one window" notable={state?.game_mode}>
          {ifKnown(state?.game_mode ? 'on' : 'off')}
        </Fact>
        <Fact name="Failsafe" hint="The pointer in the top-left corner stops input" notable={state?.failsafe_tripped}>
          {ifKnown(state && failsafeOf(state, isArmed))}
        </Fact>
        <Fact name="Watchdog" hint="Lifts held input when the agent falls silent" notable={Boolean(fired)}>
          {ifKnown(fired ? `released input at ${clockTime(fired.at * 1000)}` : 'ready')}
        </Fact>
      </dl>
      <PointerPlace />
    </footer>
  );
}
