import { attempt } from '../notices.js';
import { call, type ReplyOf } from '../server/api.js';
import { useKept } from '../store.js';
import { Select } from '../ui/Select.js';

type Terms = ReplyOf<'createKey'>;

const ACCESS: Record<string, Terms['access']> = { Control: 'control', 'View only': 'view' };
const BOTH: Terms['scopes'] = ['mcp', 'rest'];
const SCOPES: Record<string, Terms['scopes']> = { 'MCP, REST': BOTH, MCP: ['mcp'], REST: ['rest'] };
const HOURS = { 'No expiry': undefined, '1 hour': 1, '1 day': 24, '30 days': 720 };

export function NewKey({ onCreated }: { onCreated(key: Terms): void }) {
  const [name, setName] = useKept('key name', '');
  const [access, setAccess] = useKept<Terms['access']>('key access', 'control');
  const [scopes, setScopes] = useKept('key scopes', BOTH);
  const [hours, setHours] = useKept<number | undefined>('key hours', undefined);
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    // Emptied first, so that a double click makes one key.
    setName('');
    const key = await attempt(call('createKey', { name, access, scopes, expires_in_hours: hours }));
    if (key) onCreated(key);
    else setName(name);
  };
  return (
    <form class="stack tight" onSubmit={submit}>
      <div class="line even">
        <Select label="Access" options={ACCESS} value={access} onChange={setAccess} />
        <Select label="Scopes" options={SCOPES} value={scopes} onChange={setScopes} />
        <Select label="Expiry" options={HOURS} value={hours} onChange={setHours} />
      </div>
      <div class="line">
        <input
          class="grow"
          aria-label="Key name"
          placeholder="Name, such as laptop-agent"
          maxLength={64}
          required
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit" class="accent">
          Create key
        </button>
      </div>
    </form>
  );
}
