import { refuseSecretPaste } from '../../input/secret-paste.js';
import type { AgentContext } from '../context.js';
import type { Element } from '../see/element.js';

/** No tree tells what a command does, so Paste is known by its name, in the most used languages. */
const PASTE =
  /^(paste|einfügen|coller|pegar|colar|incolla|plakken|wklej|yapıştır|вставить)(?!\p{L})|^(貼り付け|ペースト|粘贴|貼上|붙여넣기)/iu;

/** An agent that was refused Ctrl+V tries the menu next. */
export async function refusePasteCommand({ backend, signal }: AgentContext, { name }: Element): Promise<void> {
  if (PASTE.test(name.trim())) await refuseSecretPaste(backend.clipboard, ['clipboard'], signal);
}
