import type { TargetedEvent, TargetedPointerEvent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { cancelGesture, finishGesture, gesturePointer } from '../control/gestures.js';
import { onKeyboardLost, onKeyDown, onKeyUp, pressChord, typeText } from '../control/keys.js';
import { livePointer, turnWheel } from '../control/pointer.js';
import { releaseHeld } from '../control/queue.js';
import { touchPointer } from '../control/touch.js';
import { held, info, useSharesDesktop } from '../server/state.js';
import { Icon } from '../ui/Icon.js';

const FIELD = 'desktop-keys';
const TYPE_BUTTON = 'type-on-desktop';

const focusField = (): void => document.getElementById(FIELD)?.focus({ preventScroll: true });
const cancel = (event: Event): void => event.preventDefault();

function sendWritten(event: TargetedEvent<HTMLTextAreaElement>): void {
  if (event instanceof InputEvent && event.isComposing) return;
  typeText(event.currentTarget.value);
  event.currentTarget.value = '';
}

/** A phone's keyboard names no keys, and an empty field has nothing to delete. */
function onBeforeInput({ inputType, isComposing }: InputEvent): void {
  if (inputType === 'deleteContentBackward' && !isComposing) pressChord(['backspace']);
}

/** Alt by itself would give the keyboard to the browser's menu bar. */
function keepAlt(event: KeyboardEvent): void {
  if (event.key === 'Alt') event.preventDefault();
}

function leaveOrSend(event: KeyboardEvent): void {
  keepAlt(event);
  if (event.key !== 'Escape' || !event.shiftKey) {
    onKeyDown(event);
    return;
  }
  event.preventDefault();
  document.getElementById(TYPE_BUTTON)?.focus();
}

/** The field keeps Tab for the desktop, so it is entered by this button, which also opens a phone's keyboard. */
export function TypeButton() {
  return (
    <button type="button" id={TYPE_BUTTON} onClick={focusField}>
      <Icon name="keyboard" />
      Type on the picture
    </button>
  );
}

/** Lies over the picture while the person is in control. The keys go to an unseen text field. */
export function InputLayer() {
  const field = useRef<HTMLTextAreaElement>(null);
  const sendsGestures = useSharesDesktop() || info.value?.platform === 'macos';
  const mouse = sendsGestures ? gesturePointer : livePointer;
  const handlersOf = ({ pointerType }: PointerEvent) => (pointerType === 'touch' ? touchPointer : mouse);

  useLayoutEffect(() => {
    // Once Take control has gone from the page. The focus is never taken from a control that is still there.
    queueMicrotask(() => document.activeElement === document.body && focusField());
    // Preact knows an event by the element's `on…` property, which this one lacks.
    field.current?.addEventListener('compositionend', sendWritten as EventListener);
    return releaseHeld;
  }, []);

  const press = (event: TargetedPointerEvent<HTMLDivElement>): void => {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    if (event.pointerType !== 'touch') focusField();
    handlersOf(event).press(event);
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it stands for the desktop, and its field takes the keyboard
    <div
      class="layer input-layer"
      onPointerDown={press}
      onPointerMove={(event) =>
        (event.pointerType === 'touch' || !held.value?.game_mode) && handlersOf(event).move(event)
      }
      onPointerUp={(event) => handlersOf(event).release(event)}
      onPointerCancel={() => {
        cancelGesture();
        releaseHeld();
      }}
      onMouseDown={cancel}
      onMouseUp={cancel}
      onContextMenu={cancel}
      onWheel={(event) => {
        finishGesture();
        turnWheel(event);
      }}
    >
      <textarea
        ref={field}
        id={FIELD}
        tabIndex={-1}
        aria-label="Type on the desktop. Shift+Escape leaves."
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onKeyDown={leaveOrSend}
        onKeyUp={(event) => {
          keepAlt(event);
          onKeyUp(event);
        }}
        onBeforeInput={onBeforeInput}
        onInput={sendWritten}
        onBlur={onKeyboardLost}
      />
    </div>
  );
}
