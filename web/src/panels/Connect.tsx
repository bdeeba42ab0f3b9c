import { settled } from '../settled.js';
import { useKept, useStore } from '../store.js';
import { CopyBlock } from '../ui/CopyBlock.js';
import { Failure } from '../ui/Note.js';
import { Select } from '../ui/Select.js';
import { useReply } from '../ui/use-reply.js';
import { Keys } from './Keys.js';

export function Connect() {
  const { reply, error } = useReply('mcpConfig');
  const [index, setIndex] = useKept('client', 0);
  const isSettled = useStore(settled);
  const chosen = reply?.clients[index];
  const choices = Object.fromEntries(reply?.clients.map(({ name }, at) => [name, at]) ?? []);
  return (
    <>
      <div class="line">
        <h2 class="grow">Connect an agent</h2>
        {reply && <Select label="MCP client" options={choices} value={index} onChange={setIndex} />}
      </div>
      <Failure error={error} />
      {chosen && (
        <>
          <p class="hint">{chosen.where}</p>
          <CopyBlock label={`Settings for ${chosen.name}`} text={chosen.text} />
        </>
      )}
      {isSettled && <Keys />}
    </>
  );
}
