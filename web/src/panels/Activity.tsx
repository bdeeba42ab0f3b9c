import { useMemo, useState } from 'preact/hooks';
import { type AuditEntry, callerOf, entries } from '../server/activity.js';
import { windows } from '../server/state.js';
import { useStore } from '../store.js';
import { Empty } from '../ui/Empty.js';
import { clockTime } from '../ui/format.js';
import { openPanel } from './open-panel.js';
import { describeAction, describeDetails } from './wording.js';

function toneOf({ outcome, caller, takeover }: AuditEntry): string {
  if (outcome === 'refused') return 'danger';
  if (outcome === 'failed' || caller === 'server') return 'warning';
  return takeover ? 'accent' : 'good';
}

function Description({ entry }: { entry: AuditEntry }) {
  const { time, outcome, code, hwnd } = entry;
  const particulars = describeDetails(entry, windows.value?.find((window) => window.hwnd === hwnd)?.title);
  return (
    <li data-tone={toneOf(entry)}>
      <span>
        <strong>
          <bdi>{callerOf(entry)}</bdi>
        </strong>{' '}
        {describeAction(entry)}
      </span>
      <time dateTime={time} title={new Date(time).toString()}>
        {clockTime(time)}
      </time>
      {(code || particulars) && (
        <p class="hint" title={particulars}>
          {code && (
            <span class="badge">
              {outcome === 'refused' ? 'Refused' : 'Failed'}: {code}
            </span>
          )}
          {particulars}
        </p>
      )}
    </li>
  );
}

/** Drawn once, as a busy agent adds several entries a second. That also keeps the title that the window had then. */
function Line({ entry }: { entry: AuditEntry }) {
  return useMemo(() => <Description entry={entry} />, [entry]);
}

export function Activity() {
  const all = useStore(entries);
  const [onlyProblems, setOnlyProblems] = useState(false);
  const shown = onlyProblems ? all.filter(({ outcome }) => outcome !== 'ok') : all;
  if (all.length === 0) {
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
      {shown.length === 0 && <Empty icon="check" title="Nothing was refused lately" />}
      <ol class="list feed" aria-label="Activity">
        {shown.map((entry) => (
          <Line key={entry.seq} entry={entry} />
        ))}
      </ol>
    </>
  );
}
