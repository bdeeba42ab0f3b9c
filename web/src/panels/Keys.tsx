import { useState } from 'preact/hooks';
import { attempt } from '../notices.js';
import { call, type ReplyOf } from '../server/api.js';
import { useKept } from '../store.js';
import { Confirm } from '../ui/Confirm.js';
import { CopyBlock } from '../ui/CopyBlock.js';
import { dateAndTime } from '../ui/format.js';
import { Failure, Note } from '../ui/Note.js';
import { useReply } from '../ui/use-reply.js';
import { NewKey } from './NewKey.js';

type Key = ReplyOf<'listKeys'>['keys'][number];

const reveal = (element: Element | null): void => void element?.scrollIntoView({ block: 'nearest' });

function KeyRow({ entry, onRevoke }: { entry: Key; onRevoke(): void }) {
  const { name, access, scopes, expired, expires_utc } = entry;
  const [isAsking, setAsking] = useState(false);
  const expiry = expires_utc ? `until ${dateAndTime(expires_utc)}` : 'no expiry';
  return (
    <li>
      <div class="line">
        <bdi class="name" title={name}>
          {name}
        </bdi>
        {expired && <span class="badge">Expired</span>}
        <button type="button" class="small quiet risky end" onClick={() => setAsking(true)}>
          Revoke…
        </button>
      </div>
      <p class="hint">
        {access === 'view' ? 'View only' : 'Control'} · {scopes.join(', ').toUpperCase()} · {expiry}
      </p>
      {isAsking && (
        <Confirm title={`Revoke ${name}?`} verb="Revoke" onConfirm={onRevoke} onClose={() => setAsking(false)}>
          Every key of this name stops working at once, and whatever it is doing ends.
        </Confirm>
      )}
    </li>
  );
}

export function Keys() {
  const { reply, error, refresh } = useReply('listKeys');
  const [created, setCreated] = useKept<ReplyOf<'createKey'>[]>('new keys', []);
  const revoke = async (name: string): Promise<void> => {
    if (await attempt(call('revokeKey', { name }))) setCreated(created.filter((key) => key.name !== name));
    await refresh();
  };
  return (
    <>
      <h2>API keys</h2>
      <p class="hint">The settings above need no key. Give one to each script or remote agent.</p>
      <NewKey
        onCreated={(key) => {
          setCreated([key, ...created]);
          void refresh();
        }}
      />
      {created.map(({ key, name }) => (
        <div key={key} ref={reveal} class="stack tight">
          <CopyBlock label={`New key ${name}, shown only this once`} text={key} />
          <button
            type="button"
            class="small end"
            onClick={() => setCreated(created.filter((each) => each.key !== key))}
          >
            I have saved it
          </button>
        </div>
      ))}
      <Failure error={error} />
      {reply?.problems.map((problem) => (
        <Note key={problem}>{problem}</Note>
      ))}
      <ul class="list" aria-label="API keys">
        {reply?.keys.map((key) => (
          <KeyRow key={key.hash} entry={key} onRevoke={() => revoke(key.name)} />
        ))}
      </ul>
    </>
  );
}
