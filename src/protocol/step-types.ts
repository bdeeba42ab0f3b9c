// Written by `npm run generate` from the records in src/agent/steps. Do not edit.

/** One step of `act`. */
export type Step =
  | {
      /** Sets a check box, switch, toggle or radio button, or opens or closes an item of a tree, whatever its state was. */
      do: 'check';
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
      /** Ticked, on or expanded. With false, the opposite */
      checked?: boolean | undefined;
    }
  | {
      /** Clicks a target. */
      do: 'click';
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
      button?: 'left' | 'right' | 'middle' | 'back' | 'forward' | 'primary' | 'secondary' | undefined;
      /** Keys to hold meanwhile, such as "ctrl" */
      modifiers?: string | Array<string> | undefined;
      clicks?: number | undefined;
    }
  | {
      /** Asks a window to close, by default the batch's own. */
      do: 'close';
      /** A window handle, from the list of windows */
      hwnd?: number | undefined;
      /** Part of a window's title */
      title?: string | undefined;
      timeout?: number | undefined;
    }
  | {
      /** Puts text on the clipboard. */
      do: 'copy';
      text: string;
    }
  | {
      /** Drags from a target to an element, to a point, or by a distance. */
      do: 'drag';
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
      button?: 'left' | 'right' | 'middle' | 'back' | 'forward' | 'primary' | 'secondary' | undefined;
      /** Keys to hold meanwhile, such as "ctrl" */
      modifiers?: string | Array<string> | undefined;
      to_ref?: string | undefined;
      to_label?: string | undefined;
      /** Narrows `to_label` as `near` does a label */
      to_near?: string | undefined;
      to_x?: number | undefined;
      to_y?: number | undefined;
      /** With `dy`, a distance, in the pixels of the start's `frame` if it has one */
      dx?: number | undefined;
      dy?: number | undefined;
      /** How long the motion takes */
      seconds?: number | undefined;
    }
  | {
      /** Brings a window to the front. Later steps work in it. */
      do: 'focus';
      /** A window handle, from the list of windows */
      hwnd?: number | undefined;
      /** Part of a window's title */
      title?: string | undefined;
    }
  | {
      /** Holds a key or a chord down for a time. */
      do: 'hold';
      /** One chord: "ctrl+s" or ["ctrl", "s"] */
      keys: string | Array<string>;
      seconds: number;
    }
  | {
      /** Presses a key or a chord. */
      do: 'key';
      /** One chord: "ctrl+s" or ["ctrl", "s"] */
      keys: string | Array<string>;
      repeat?: number | undefined;
    }
  | {
      /** Starts a program, or opens a web address or a document, and waits for its window. Later steps work in it. */
      do: 'launch';
      /** A program's bare name, or its name in the system's menu */
      app?: string | undefined;
      url?: string | undefined;
      /** A document's absolute path */
      file?: string | undefined;
      /** Arguments for `app` */
      args?: Array<string> | undefined;
      /** A part of the window's title, to pass over a splash screen */
      title?: string | undefined;
      timeout?: number | undefined;
    }
  | {
      /** Walks the menu bar or, with a target, that target's context menu, and chooses the last item. A path that ends at a submenu leaves it open. */
      do: 'menu';
      /** The items' labels, from the outermost */
      path: Array<string>;
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
    }
  | {
      /** Moves the pointer onto a target, to show a tooltip or a hover menu. */
      do: 'move';
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
    }
  | {
      /** Gives a field's whole value, a list's selection, a table's rows, other text, or the clipboard. With no target, the window's whole page, document, sheet or terminal. Never a password. */
      do: 'read';
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
      /** In place of a target */
      source?: 'clipboard' | undefined;
      /** Names the value in the reply's `outputs`, and in the table of `run --out` */
      as?: string | undefined;
      /** Gives at most 20000 characters from here, and the next offset as `more`. 0 if there is no target or source */
      offset?: number | undefined;
    }
  | {
      /** Turns the wheel over a target, or over the middle of the window. */
      do: 'scroll';
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
      /** `down` if absent */
      direction?: 'up' | 'down' | 'left' | 'right' | undefined;
      notches?: number | undefined;
      /** Scroll until this label or these words show, for at most `timeout` or 45 s */
      until?: string | undefined;
    }
  | {
      /** Selects words in a field, a document or a page, scrolls them into view and leaves the focus there. With no target, in the whole page or document. */
      do: 'select_text';
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which occurrence of the words, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
      /** The words. Whole words in the same case are preferred, and any white space fits any other */
      text: string;
      /** Leaves the caret there, and selects nothing */
      caret?: 'before' | 'after' | undefined;
    }
  | {
      /** Chooses an option of a drop-down list, list, row of tabs, group of radio buttons or menu, or sets a slider or spin button to a number. In a list that takes several, it adds to those that are selected. */
      do: 'select';
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
      /** An item's label, or the number for a slider */
      option: string;
    }
  | {
      /** Types text, or a stored secret, at the end of a field, or at the caret if no target is given. A line feed is Enter, and a tab is Tab. */
      do: 'type';
      text?: string | undefined;
      /** In place of text: the name of a secret that the person has stored */
      secret?: string | undefined;
      /** An element that a reply has shown */
      ref?: string | undefined;
      /** Visible text or accessible name */
      label?: string | undefined;
      /** Narrows a label to this role. Alone, it names the only field of its kind */
      role?: string | undefined;
      /** Narrows a label, or a role alone, to the same row, group or dialog as this text */
      near?: string | undefined;
      /** Which of several matches, from 1 */
      nth?: number | undefined;
      x?: number | undefined;
      y?: number | undefined;
      /** The id of the picture that the points were read from, or "screen" */
      frame?: string | undefined;
      /** Seconds to wait for the target, 5 if absent */
      timeout?: number | undefined;
      /** Replace what the field holds */
      replace?: boolean | undefined;
      /** `physical` presses real key codes, for games */
      method?: 'auto' | 'keys' | 'paste' | 'physical' | undefined;
    }
  | {
      /** Waits for a condition. After `window` or `window_gone`, later steps work in the window that came, or that then has the focus. */
      do: 'wait';
      condition: 'text' | 'text_gone' | 'window' | 'window_gone' | 'change' | 'stable' | 'cleared';
      /** The text, a part of the window's title, or the field to be cleared */
      label?: string | undefined;
      timeout?: number | undefined;
      /** For `stable`: how long nothing may change, 0.5 if absent */
      seconds?: number | undefined;
    };
