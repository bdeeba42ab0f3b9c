import { Store } from '../store.js';

export const PANEL_NAMES = [
  'Activity',
  'Routines',
  'Keyboard',
  'Windows',
  'Text',
  'Motion',
  'Game',
  'Connect',
] as const;
export type PanelName = (typeof PANEL_NAMES)[number];

export const openPanel = new Store<PanelName>('Activity');
