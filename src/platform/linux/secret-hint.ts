/** The form that password managers offer beside a secret, on X11 and Wayland. Clipboard histories leave it out. */
export const SECRET_HINT = 'x-kde-passwordManagerHint';
export const SECRET_HINT_VALUE = Buffer.from('secret');
