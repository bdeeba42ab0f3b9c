/** Buttons that are meant to be pressed again and again. */
const REPEATABLE = '.keycap, [aria-pressed], [data-repeats]';

/** A double click on a button presses it once. Its first click may also have moved another under the pointer. */
export function ignoreSecondClicks(): void {
  let first: Element | null = null;
  const buttonOf = ({ target }: Event): Element | null => (target as Element).closest('button');
  const swallow = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event: MouseEvent): void => {
    const button = buttonOf(event);
    if (event.detail < 2) first = button;
    else if (button && !(button === first && button.matches(REPEATABLE))) swallow(event);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === 'Enter' && buttonOf(event)?.matches(REPEATABLE) === false) swallow(event);
  };
  addEventListener('click', onClick, { capture: true });
  addEventListener('keydown', onKeyDown, { capture: true });
}
