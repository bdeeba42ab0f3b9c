import { useEffect, useState } from 'preact/hooks';
import { fromBox, type Rect, toBox } from '../geometry.js';
import { report } from '../notices.js';
import { call } from '../server/api.js';
import { useStore } from '../store.js';
import { CopyBlock } from '../ui/CopyBlock.js';
import { Empty } from '../ui/Empty.js';
import { count } from '../ui/format.js';
import { Icon } from '../ui/Icon.js';
import { NeedsCapability } from '../ui/NeedsCapability.js';
import { type Mark, regionRequest, useMarks } from '../view/overlay.js';
import { shownArea, source } from '../view/source.js';

interface Line {
  text: string;
  rect: Rect;
}

async function readMonitor(monitor: number, region: Rect | undefined): Promise<Line[]> {
  const { items } = await call('ocr', { monitor, region: region && toBox(region) });
  return items.map(({ text, box }) => ({ text, rect: fromBox(box) }));
}

/** The window is read whole, as a region of the screen would hold whatever covers it. */
async function readWindow(hwnd: number, region: Rect | undefined): Promise<Line[]> {
  const { items = [] } = await call('captureWindow', { hwnd, ocr: true });
  const { x = 0, y = 0 } = shownArea() ?? {};
  const lines = items.map(({ text, box }) => {
    const rect = fromBox(box);
    return { text, rect: { ...rect, x: rect.x + x, y: rect.y + y } };
  });
  return region ? lines.filter(({ rect }) => overlap(rect, region)) : lines;
}

function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function Result({ lines }: { lines: Line[] | undefined }) {
  if (lines?.length)
    return <CopyBlock wraps label={count(lines.length, 'line')} text={lines.map(({ text }) => text).join('\n')} />;
  if (lines) return <Empty icon="text" title="No text found" />;
  return (
    <Empty icon="text" title="Read text from the picture">
      Each line is boxed on the picture and can be copied. The reading is done on the server's computer.
    </Empty>
  );
}

export function Text() {
  const shown = useStore(source);
  const isChoosing = useStore(regionRequest) !== undefined;
  const [found, setFound] = useState<{ lines: Line[]; marks: Mark[] }>();
  const [isReading, setReading] = useState(false);
  useMarks(found?.marks);
  useEffect(() => {
    setFound(undefined);
    return () => regionRequest.set(undefined);
  }, [shown]);

  const read = async (region?: Rect): Promise<void> => {
    setReading(true);
    const reading = 'hwnd' in shown ? readWindow(shown.hwnd, region) : readMonitor(shown.monitor, region);
    const lines = await reading.catch(report);
    setReading(false);
    if (!lines || source.value !== shown) return;
    const marks = lines.map(({ rect }): Mark => ({ kind: 'text', rect }));
    setFound({ lines, marks: region ? [{ kind: 'region', rect: region }, ...marks] : marks });
  };

  return (
    <NeedsCapability capability="ocr">
      <div class="row">
        <button type="button" class="accent" aria-busy={isReading} onClick={() => isReading || read()}>
          {isReading ? 'Reading…' : 'Read all'}
        </button>
        <button
          type="button"
          aria-pressed={isChoosing}
          onClick={() => regionRequest.set(isChoosing ? undefined : { onChosen: read })}
        >
          <Icon name="region" />
          Read a region
        </button>
        {found && (
          <button type="button" class="quiet end" onClick={() => setFound(undefined)}>
            Clear
          </button>
        )}
      </div>
      <Result lines={found?.lines} />
    </NeedsCapability>
  );
}
