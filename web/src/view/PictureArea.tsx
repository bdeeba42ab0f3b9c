import { useEffect, useRef, useState } from 'preact/hooks';
import { inControl } from '../control/queue.js';
import { pointAt, spotOf } from '../geometry.js';
import { inform } from '../notices.js';
import { connection } from '../server/state.js';
import { useStore } from '../store.js';
import { InputLayer } from './InputLayer.js';
import { Marks } from './Marks.js';
import { CutOff, NoPicture } from './NoPicture.js';
import { regionRequest } from './overlay.js';
import { Picture, type PictureState } from './Picture.js';
import { RegionLayer } from './RegionLayer.js';
import { pointerPlace } from './StatusBar.js';
import { useShownArea } from './source.js';

const QUALITY = 80;
/** The stream's scale goes in steps, so that resizing the page does not restart it at every pixel. */
const SCALE_STEPS = 4;

interface Props {
  /** Page pixels to a desktop pixel, or 0 to fit. */
  zoom: number;
  fps: number;
}

function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(innerWidth);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width || innerWidth));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return { ref, width };
}

function WatchLayer() {
  // A finger that pans the picture ends with no pointer-up.
  return (
    <div class="layer" onPointerUp={() => inform('You are only watching. Press Take control to use the desktop.')} />
  );
}

/** The picture, and what lies over it. */
export function PictureArea({ zoom, fps }: Props) {
  const [state, setState] = useState<PictureState>('loading');
  const { ref, width } = useWidth();
  const area = useShownArea();
  const isLive = useStore(connection) === 'live';
  const isControlling = useStore(inControl);
  const isChoosing = useStore(regionRequest) !== undefined;
  const isShowing = isLive && (state === 'showing' || state === 'cut off');

  const needed = area && !zoom ? (width * devicePixelRatio) / area.width : 1;
  const scale = Math.min(1, Math.ceil(needed * SCALE_STEPS) / SCALE_STEPS);
  const size = area && { '--ratio': area.width / area.height, '--width': `${area.width * (zoom || 1)}px` };

  return (
    <div class="picture-area" style={size}>
      <div class="scroller" ref={ref}>
        <div
          class="picture"
          data-fit={zoom === 0}
          data-stale={!isShowing}
          data-control={isControlling}
          onPointerMove={(event) => pointerPlace.set(area && pointAt(spotOf(event), area))}
          onPointerLeave={() => pointerPlace.set(undefined)}
        >
          <Picture request={{ fps, scale, quality: QUALITY }} onState={setState} />
          {area && isShowing && <Marks area={area} />}
          {area && isShowing && isChoosing && <RegionLayer area={area} />}
          {isShowing && !isChoosing && (isControlling ? <InputLayer /> : <WatchLayer />)}
        </div>
      </div>
      {isShowing && state === 'cut off' && <CutOff />}
      {!isShowing && <NoPicture state={state} />}
    </div>
  );
}
