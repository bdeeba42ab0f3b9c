import { useMemo } from 'preact/hooks';
import type { TraceEntry } from '../../../../src/protocol/operations/trace.js';
import { entries } from '../../server/activity.js';
import { useKept, useStore } from '../../store.js';
import { Empty } from '../../ui/Empty.js';
import { dateAndTime } from '../../ui/format.js';
import { openPanel } from '../open-panel.js';
import { Entry } from './Entry.js';

/** Drawn again only when it changes, as a busy agent adds several entries a second. */
function Line({ entry }: { entry: TraceEntry }) {
  return useMemo(() => <Entry entry={entry} />, [entry]);
}

export function Activity() {
  const all = useStore(entries);
  const [onlyProblems, setOnlyProblems] = useKept('only problems', false);
  const shown = onlyProblems ? all.filter(({ outcome }) => outcome !== 'ok') : all;
  const oldest = all.at(-1);
  if (!oldest) {
    return (
      <Empty icon="activity" title="Nothing has happened yet">
        What an agent does, and what it is refused, shows here as it happens.
        <button type="button" class="next" onClick={() => openPanel.set('Connect')}>
          Connect an agent
        </button>
      </Empty>
    );
  }
  return (
    <>
      <div class="line">
        <h2 class="grow">Recent activity</h2>
        <button type="button" class="small" aria-pressed={onlyProblems} onClick={() => setOnlyProblems(!onlyProblems)}>
          Refused or failed
        </button>
      </div>
      {shown.length === 0 && <Empty icon="check" title={`Nothing was refused since ${dateAndTime(oldest.time)}`} />}
      <ol class="list feed" aria-label="Activity">
        {shown.map((entry) => (
          <Line key={entry.seq} entry={entry} />
        ))}
      </ol>
    </>
  );
}
