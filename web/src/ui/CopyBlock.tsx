import { useEffect, useRef, useState } from 'preact/hooks';
import { inform } from '../notices.js';
import { Icon } from './Icon.js';

const CONFIRMATION_MS = 2000;

/** Text to take elsewhere. */
export function CopyBlock({ label, text, wraps }: { label: string; text: string; wraps?: boolean }) {
  const block = useRef<HTMLPreElement>(null);
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Only a page on localhost or HTTPS has that interface. Any page may copy its selection.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      if (document.execCommand('copy')) setCopied(true);
      else inform('The text is selected. Copy it with your keyboard.');
    }
  };

  return (
    <figure class={wraps ? 'copy-block wraps' : 'copy-block'} aria-label={label}>
      <figcaption>
        {label}
        <button type="button" class="small quiet" onClick={copy}>
          <Icon name={isCopied ? 'check' : 'copy'} />
          {isCopied ? 'Copied' : 'Copy'}
        </button>
      </figcaption>
      <pre ref={block}>{text}</pre>
    </figure>
  );
}
