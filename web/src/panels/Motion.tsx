import { useEffect, useMemo, useState } from 'preact/hooks';
import { fromEdges, type Rect, toBox } from '../geometry.js';
import { report } from '../notices.js';
import { call, type ReplyOf } from '../server/api.js';
import { connection } from '../server/state.js';
import { useStore } from '../store.js';
import { repeat, untilCleanUp } from '../timing.js';
import { Empty } from '../ui/Empty.js';
import { NeedsCapability } from '../ui/NeedsCapability.js';
import { type Mark, useMarks } from '../view/overlay.js';
import { useShownArea } from '../view/source.js';

const COLUMNS = 8;
const ROWS = 6;
const INTERVAL_MS = 700;

type Diff = ReplyOf<'diff'>;

function marksOf({ tiles = [], bbox }: Diff, area: Rect): Mark[] {
  const [width, height] = [Math.floor(area.width / COLUMNS), Math.floor(area.height / ROWS)];
  const marks = tiles.map(
    ({ row, col }): Mark => ({
      kind: 'motion',
      rect: { x: area.x + col * width, y: area.y + row * height, width, height },
    }),
  );
  return bbox ? [...marks, { kind: 'region', rect: fromEdges(bbox) }] : marks;
}

function Result({ diff: { changed_pct = 0, tiles = [] } }: { diff: Diff }) {
  const cells = Array.from({ length: COLUMNS * ROWS }, (_, index) =>
    tiles.find(({ row, col }) => row * COLUMNS + col === index),
  );
  return (
    <>
      <p class="figure">
        <strong>{changed_pct}%</strong> of the picture changed
      </p>
      <div class="tiles" role="img" aria-label={`${tiles.length} of ${cells.length} tiles changed`}>
        {cells.map((tile) => (
          <span data-changed={tile !== undefined}>{tile && Math.round(tile.pct)}</span>
        ))}
      </div>
      <p class="hint">Each tile gives the percentage of its pixels that changed.</p>
    </>
  );
}

export function Motion() {
  const area = useShownArea();
  const isLive = useStore(connection) === 'live';
  const [diff, setDiff] = useState<Diff>();
  const [isWatching, setWatching] = useState(false);
  const place = area && toBox(area).join();
  useMarks(useMemo(() => diff && area && marksOf(diff, area), [diff]));

  const compare = async (): Promise<void> => {
    const reply = await call('diff', { region: place, grab: 'gray' }).catch(report);
    if (reply) setDiff(reply);
    else setWatching(false);
  };
  useEffect(() => setDiff(undefined), [place]);
  useEffect(
    () => (isWatching && isLive ? untilCleanUp((signal) => repeat(compare, INTERVAL_MS, signal)) : undefined),
    [isWatching, isLive, place],
  );

  return (
    <NeedsCapability capability="screen_capture">
      <div class="row">
        <button type="button" class="accent" disabled={isWatching || !area} onClick={compare}>
          Compare
        </button>
        <button type="button" aria-pressed={isWatching} disabled={!area} onClick={() => setWatching(!isWatching)}>
          Keep comparing
        </button>
      </div>
      {diff?.tiles ? (
        <Result diff={diff} />
      ) : (
        <Empty icon="motion" title={diff ? 'First frame stored' : 'See what moves'}>
          {diff ? 'Compare again to see what has changed since.' : 'Each comparison is with the one before it.'}
        </Empty>
      )}
    </NeedsCapability>
  );
}
