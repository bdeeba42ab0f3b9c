/** An element. Attributes that are false or undefined are left out, and `onclick` and its like are listeners. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** The control with its caption before it. */
export function captioned({ id, label, loose }, element) {
  if (loose) return [h('span', { class: 'caption' }, label), element];
  element.id = id;
  const isLabelable = 'labels' in element;
  if (!isLabelable) element.setAttribute('aria-labelledby', `${id}-caption`);
  return [h('label', { class: 'caption', id: `${id}-caption`, for: isLabelable && id }, label), element];
}

export function setOpen(popup, isOpen) {
  popup.hidden = !isOpen;
  const opener = popup.previousElementSibling;
  if (opener?.hasAttribute('aria-expanded')) opener.setAttribute('aria-expanded', isOpen);
}

/** Closes the home-made lists and menus, apart from those around `kept`. */
export function closePopups(kept) {
  for (const popup of document.querySelectorAll('.popup')) {
    if (!kept || !popup.parentElement.contains(kept)) setOpen(popup, false);
  }
}

addEventListener('pointerdown', ({ target }) => closePopups(target));
addEventListener('keydown', ({ key }) => key === 'Escape' && closePopups());
