import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { useBorrowedFocus } from './use-borrowed-focus.js';

interface Props {
  title: string;
  /** The dangerous button's text. */
  verb: string;
  children: ComponentChildren;
  onConfirm(): void;
  onClose(): void;
}

/** Asks in place. A modal dialog would put Stop out of reach. */
export function Confirm({ title, verb, children, onConfirm, onClose }: Props) {
  const cancel = useBorrowedFocus();
  const titleId = useId();
  const confirm = (): void => {
    onConfirm();
    onClose();
  };
  return (
    <div
      class="confirm"
      role="alertdialog"
      aria-labelledby={titleId}
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <strong id={titleId}>{title}</strong>
      <p>{children}</p>
      <div class="line">
        <button type="button" class="small" ref={cancel} onClick={onClose}>
          Cancel
        </button>
        <button type="button" class="small danger" onClick={confirm}>
          {verb}
        </button>
      </div>
    </div>
  );
}
