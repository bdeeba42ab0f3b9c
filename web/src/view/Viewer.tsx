import { useState } from 'preact/hooks';
import { inControl } from '../control/queue.js';
import { useSharesDesktop } from '../server/state.js';
import { useStore } from '../store.js';
import { Select } from '../ui/Select.js';
import { TakeControl } from '../ui/TakeControl.js';
import { TypeButton } from './InputLayer.js';
import { regionRequest } from './overlay.js';
import { PictureArea } from './PictureArea.js';
import { SourcePicker } from './SourcePicker.js';
import { StatusBar } from './StatusBar.js';
import { source } from './source.js';

const ZOOMS = { Fit: 0, '50%': 0.5, '100%': 1, '200%': 2 };
const RATES = { '2 fps': 2, '10 fps': 10, '25 fps': 25 };

function Mode() {
  const isShared = useSharesDesktop();
  const isControlling = useStore(inControl);
  if (useStore(regionRequest)) return <p class="hint">Drag over the picture. Esc cancels.</p>;
  if (!isControlling) return <TakeControl />;
  if (isShared) return <p class="hint">This page is on the desktop that it shows: type in the program itself.</p>;
  return (
    <>
      <p class="hint typing">
        Keys go to the desktop.{' '}
        <span>
          <kbd>Shift</kbd> <kbd>Esc</kbd> leaves.
        </span>
      </p>
      <TypeButton />
    </>
  );
}

export function Viewer() {
  const [zoom, setZoom] = useState(ZOOMS.Fit);
  const [fps, setFps] = useState(RATES['10 fps']);
  // A new picture area for each source, so that no click is aimed by the last one's picture.
  const shown = JSON.stringify(useStore(source));
  return (
    <section class="viewer card" aria-label="Live view">
      <div class="toolbar">
        <SourcePicker />
        <Select label="Zoom" options={ZOOMS} value={zoom} onChange={setZoom} />
        <Select label="Frame rate" options={RATES} value={fps} onChange={setFps} />
        <div class="mode">
          <Mode />
        </div>
      </div>
      <PictureArea key={shown} zoom={zoom} fps={fps} />
      <StatusBar />
    </section>
  );
}
