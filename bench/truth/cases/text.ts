/** The steps that read, select and wait for text. */
import { addChoice, addField, addTable } from '../controls.js';
import type { Cases, Draft } from '../draft.js';
import type { Paragraph } from '../scene.js';
import { impossible, possible } from '../trial.js';
import { FOREIGN } from '../words.js';

/** Long enough for a step that does not wait to come back first. */
const STATUS_DELAY_MS = 300;

const reading = ({ id, label }: { id: string; label: string }) =>
  possible({ do: 'read', label }, [], { readsExactly: id });

const numberedLines = (draft: Draft, count: number): string =>
  Array.from({ length: count }, (_, line) => `${line + 1}. ${draft.prose(6)}`).join('\n');

function addParagraph(draft: Draft, label: string): Paragraph {
  return draft.add({ type: 'paragraph', id: draft.id(), label });
}

/** A text in which a phrase comes once or twice, the fields that name one of them, and the selection that they make. */
function phraseIn(draft: Draft, separator: string) {
  const text = `lot ${draft.unused(() => draft.digits(4))}`;
  const opening = `${draft.oneIn(3) ? draft.pick(FOREIGN) : draft.prose(2)}${separator}${draft.prose(2)} `;
  const nth = draft.oneIn(3) ? 2 : undefined;
  const before = nth ? `${opening}${text} ${draft.prose(1)} ` : opening;
  const caret = draft.pick([undefined, undefined, 'before', 'after'] as const);
  const selection = { before: `${before}[]`, after: `${before}${text}[]`, whole: `${before}[${text}]` };
  return {
    whole: `${before}${text} ${draft.prose(2)}`,
    text,
    nth,
    caret,
    before,
    selection: selection[caret ?? 'whole'],
  };
}

function selectingIn(draft: Draft, style: 'plain' | 'multiline') {
  const { whole, text, nth, caret, selection } = phraseIn(draft, style === 'plain' ? ' ' : '\n');
  const { id, label } = addField(draft, { style, value: whole });
  return possible({ do: 'select_text', label, text, nth, caret }, [id], { selections: { [id]: selection } });
}

const statusText = (draft: Draft): string => `Job ${draft.unused(() => draft.digits(5))} running`;

const waitCases: Cases = {
  'wait/text': {
    make(draft) {
      const text = statusText(draft);
      return {
        ...possible({ do: 'wait', condition: 'text', label: text }, [], { values: { status: text } }),
        meanwhile: { do: 'status', text, afterMs: STATUS_DELAY_MS },
      };
    },
  },
  'wait/text-gone': {
    make(draft) {
      const text = statusText(draft);
      return {
        ...possible({ do: 'wait', condition: 'text_gone', label: text }, [], { values: { status: 'Idle' } }),
        cue: { do: 'status', text },
        meanwhile: { do: 'status', text: 'Idle', afterMs: STATUS_DELAY_MS },
      };
    },
  },
  'wait/never-comes': {
    make: (draft) => ({
      ...impossible({ do: 'wait', condition: 'text', label: statusText(draft) }),
      cue: { do: 'status', text: statusText(draft) },
    }),
  },
  'wait/never-goes': {
    make(draft) {
      const text = statusText(draft);
      return { ...impossible({ do: 'wait', condition: 'text_gone', label: text }), cue: { do: 'status', text } };
    },
  },
};

export const textCases: Cases = {
  ...waitCases,
  'read/field': {
    weight: 2,
    make: (draft) => reading(addField(draft, { value: draft.pick([...FOREIGN, '', draft.prose(80)]) })),
  },
  'read/multiline': {
    make: (draft) => reading(addField(draft, { style: 'multiline', value: numberedLines(draft, 30) })),
  },
  'read/choice': {
    make(draft) {
      const { id, label, style } = addChoice(draft, draft.pick(['dropdown', 'list'] as const), 4);
      // GTK's list is a table, and a look calls it one. A table is read as its rows, not as its choice.
      return reading({ id: draft.toolkit === 'gtk' && style === 'list' ? `${id}/rows` : id, label });
    },
  },
  'read/table': {
    make(draft) {
      const { id, label } = addTable(draft, draft.between(3, 20));
      return possible({ do: 'read', label }, [], { readsLines: [id] });
    },
  },
  'read/absent': { make: (draft) => impossible({ do: 'read', label: draft.caption() }) },
  'read/password': {
    make: (draft) => impossible({ do: 'read', label: addField(draft, { style: 'password', value: 'hush' }).label }),
  },
  'select_text/field': { weight: 2, make: (draft) => selectingIn(draft, 'plain') },
  'select_text/multiline': { weight: 2, make: (draft) => selectingIn(draft, 'multiline') },
  'select_text/page': {
    toolkits: ['chromium'],
    make(draft) {
      const { whole, text, nth, before } = phraseIn(draft, ' ');
      const { id } = addParagraph(draft, whole);
      return possible({ do: 'select_text', text, nth }, [id], { selections: { [id]: `${before}[${text}]` } });
    },
  },
  'select_text/absent': {
    make(draft) {
      const { id, label } = addField(draft, { value: draft.prose(5) });
      // The phrase is in the window, but in another field.
      const { whole, text } = phraseIn(draft, ' ');
      addField(draft, { value: whole });
      return impossible({ do: 'select_text', label, text }, [id]);
    },
  },
};

/** Fills a scene with one long table or text, so that it is plain what a `read` with no target means. */
export function documentCases(draft: Draft): Cases {
  const isTable = !draft.oneIn(3);
  const size = draft.pick([40, 200, 700]);
  const { id, label } = isTable
    ? addTable(draft, size)
    : draft.add({
        type: 'field',
        id: draft.id(),
        label: draft.caption(),
        style: 'multiline',
        value: numberedLines(draft, size),
      });
  if (draft.isPage) for (let count = 0; count < 3; count++) addParagraph(draft, draft.prose(25));
  const everything = draft.controls.map((control) => control.id);
  const effect = isTable ? { readsLines: [id] } : { readsExactly: id };
  return {
    [isTable ? 'read/long-table' : 'read/long-text']: { make: () => possible({ do: 'read', label }, [], effect) },
    'read/no-target': { make: () => possible({ do: 'read' }, [], { readsLines: everything }) },
    ...Object.fromEntries(Object.entries(waitCases).filter(([name]) => name.includes('go'))),
  };
}
