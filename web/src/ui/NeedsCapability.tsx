import type { ComponentChildren } from 'preact';
import { useLimit } from '../server/state.js';
import { Note } from './Note.js';

/** Disables its controls, with the reason, where the platform lacks a capability. */
export function NeedsCapability({ capability, children }: { capability: string; children: ComponentChildren }) {
  const limit = useLimit(capability);
  return (
    <>
      {limit && <Note>Not available here. {limit}</Note>}
      <fieldset class="stack" disabled={limit !== undefined}>
        {children}
      </fieldset>
    </>
  );
}
