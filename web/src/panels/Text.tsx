import { useEffect } from 'preact/hooks';
import { boxOf, fromBox, type Rect } from '../geometry.js';
import { attempt } from '../notices.js';
import { call } from '../server/api.js';
import { Store, useStore } from '../store.js';
import { CopyBlock } from '../ui/CopyBlock.js';
import { Empty } from '../ui/Empty.js';
import { count } from '../ui/format.js';
import { Icon } from '../ui/Icon.js';
import { NeedsCapability } from '../ui/NeedsCapability.js';
import { type Mark, regionRequest, useMarks } from '../view/overlay.js';
import { namingOf, type Source, source } from '../view/source.js';

interface Reading {
  of: Source;
  lines: string[];
  marks: Mark[];
}

const reading = new Store<Reading | undefined>(undefined);
const isBusy = new Store(false);

async function read(region?: Rect): Promise<void> {
  const of = source.value;
  const [fields, options] = namingOf(of);
  isBusy.set(true);
  const reply = await attempt(call('ocr', { ...fields, region: region && boxOf(region) }, options));
  isBusy.set(false);
  if (!reply) return;
  const marks = reply.items.map(({ box }): Mark => ({ kind: 'text', rect: fromBox(box) }));
  reading.set({ of, lines: reply.lines, marks: region ? [{ kind: 'region', rect: region }, ...marks] : marks });
}

function Result({ lines }: { lines: string[] | undefined }) {
  if (lines?.length) return <CopyBlock wraps label={count(lines.length, 'line')} text={lines.join('\n')} />;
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
  const last = useStore(reading);
  const found = last?.of === shown ? last : undefined;
  const isReading = useStore(isBusy);
  useMarks(found?.marks);
  useEffect(() => () => regionRequest.set(undefined), [shown]);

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
          <button type="button" class="quiet end" onClick={() => reading.set(undefined)}>
            Clear
          </button>
        )}
      </div>
      <Result lines={found?.lines} />
    </NeedsCapability>
  );
}
