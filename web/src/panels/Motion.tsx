import { useEffect, useMemo, useState } from 'preact/hooks';
import { fromEdges, type Rect } from '../geometry.js';
import { attempt } from '../notices.js';
import { call, type ReplyOf } from '../server/api.js';
import { connection } from '../server/state.js';
import { useKept, useStore } from '../store.js';
import { repeat, untilCleanUp } from '../timing.js';
import { Empty } from '../ui/Empty.js';
import { NeedsCapability } from '../ui/NeedsCapability.js';
import { type Mark, useMarks } from '../view/overlay.js';
import { namingOf, type Source, source, useShownArea } from '../view/source.js';

const COLUMNS = 8;
const ROWS = 6;
const INTERVAL_MS = 700;
/** So that another page's comparisons do not replace this one's stored frame. */
const BASELINE = `page ${Math.random()}`;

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
  const shown = useStore(source);
  const [last, setLast] = useKept<{ of: Source; diff: Diff } | undefined>('motion', undefined);
  const diff = last?.of === shown ? last.diff : undefined;
  const [isWatching, setWatching] = useState(false);
  useMarks(useMemo(() => diff && area && marksOf(diff, area), [diff]));

  const compare = async (): Promise<void> => {
    const [fields, options] = namingOf(shown);
    const reply = await attempt(call('diff', { ...fields, baseline: BASELINE, grab: 'gray' }, options));
    if (reply) setLast({ of: shown, diff: reply });
    else setWatching(false);
  };
  useEffect(
    () => (isWatching && isLive ? untilCleanUp((signal) => repeat(compare, INTERVAL_MS, signal)) : undefined),
    [isWatching, isLive, shown],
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
