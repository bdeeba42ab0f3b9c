import type { ComponentChildren } from 'preact';
import type { ApiError } from '../server/api.js';
import { Icon } from './Icon.js';

export function Note({ children }: { children: ComponentChildren }) {
  return (
    <p class="note">
      <Icon name="info" />
      <span>{children}</span>
    </p>
  );
}

export function Failure({ error }: { error: ApiError | undefined }) {
  return error ? <Note>{`${error.message} ${error.remediation ?? ''}`}</Note> : null;
}
