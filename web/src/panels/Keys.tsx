import { useState } from 'preact/hooks';
import { report } from '../notices.js';
import { call, type ReplyOf } from '../server/api.js';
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
  const [created, setCreated] = useState<ReplyOf<'createKey'>>();
  const revoke = async (name: string): Promise<void> => {
    await call('revokeKey', { name }).catch(report);
    if (created?.name === name) setCreated(undefined);
    await refresh();
  };
  return (
    <>
      <h2>API keys</h2>
      <p class="hint">The settings above need no key. Give one to each script or remote agent.</p>
      <NewKey
        onCreated={(key) => {
          setCreated(key);
          void refresh();
        }}
      />
      {created && (
        <div key={created.key} ref={reveal}>
          <CopyBlock label="New key, shown only this once" text={created.key} />
        </div>
      )}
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
