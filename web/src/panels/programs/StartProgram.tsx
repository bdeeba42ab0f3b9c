import { useEffect, useState } from 'preact/hooks';
import { perform } from '../../control/queue.js';
import { inform } from '../../notices.js';
import { ApiError, call, type ReplyOf, toApiError } from '../../server/api.js';
import { connection, refreshWindows } from '../../server/state.js';
import { useKept, useStore } from '../../store.js';
import { Failure } from '../../ui/Note.js';
import { WhileInControl } from '../../ui/WhileInControl.js';
import { type Target, typedTarget, withoutFieldName } from './typed-target.js';

interface Menu extends ReplyOf<'programs'> {
  error?: ApiError;
}

/** Read once each time that the panel opens: on Windows it takes a process of its own. */
function useMenu(): Menu {
  const [menu, setMenu] = useState<Menu>({ programs: [] });
  const isLive = useStore(connection) === 'live';
  useEffect(() => {
    if (isLive) call('programs', {}).then(setMenu, (error) => setMenu({ programs: [], error: toApiError(error) }));
  }, [isLive]);
  return menu;
}

function inPersonsWords(error: unknown): never {
  if (!(error instanceof ApiError)) throw error;
  throw new ApiError(error.code, withoutFieldName(error.message), error.remediation);
}

export function StartProgram() {
  const { programs, error } = useMenu();
  const [text, setText] = useKept('program to start', '');
  const [isStarting, setStarting] = useState(false);
  const names = programs.map(({ name }) => name);
  const typed = typedTarget(text, names);
  const wanted = text.trim().toLowerCase();
  const shown = programs.filter(({ name, kind = '' }) => `${name}\n${kind}`.toLowerCase().includes(wanted));

  const start = (target: Target): void => {
    if (isStarting) return;
    perform(async (send) => {
      setStarting(true);
      await send('launch', target)
        .catch(inPersonsWords)
        .finally(() => setStarting(false));
      setText('');
      inform('app' in target ? `Started ${target.app}.` : `Opened ${'url' in target ? target.url : target.file}`);
      await refreshWindows();
    });
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    if (wanted) start(typed);
  };
  return (
    <WhileInControl class="stack tight">
      <form class="line" onSubmit={submit}>
        <input
          class="grow"
          aria-label="Program or address"
          placeholder="Name, web address or path"
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          required
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" class="accent" aria-busy={isStarting}>
          {'app' in typed ? 'Start' : 'Open'}
        </button>
      </form>
      {shown.length > 0 && (
        <div class="row programs">
          {shown.map(({ name, kind }) => (
            <button key={name} type="button" class="small" title={kind} onClick={() => start({ app: name })}>
              {name}
            </button>
          ))}
        </div>
      )}
      <Failure error={error} />
    </WhileInControl>
  );
}
