/** Strokes on a 24 by 24 grid. */
const PATHS = {
  activity: 'M3 12h4l3-7 4 14 3-7h4',
  alert: 'M12 4 21 20H3zM12 10v4M12 17v.01',
  check: 'm5 13 4 4L19 7',
  close: 'm6 6 12 12M18 6 6 18',
  connect: 'M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  game: 'M8 7h8a6 6 0 0 1 0 12l-2-2h-4l-2 2A6 6 0 0 1 8 7zM8 10.5v4M6 12.5h4M15.5 11.5v.01M17.5 13.5v.01',
  info: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5M12 8v.01',
  keyboard: 'M3 6h18v12H3zM7 10h.01M10.3 10h.01M13.7 10h.01M17 10h.01M8 14h8',
  motion: 'M16 7a5 5 0 1 0 0 10 5 5 0 0 0 0-10zM4 8h4M2 12h5M4 16h4',
  offline: 'M8 5h13v11M16 16H3V5M9 20h6M3 3l18 18',
  play: 'M7 5v14l12-7z',
  plus: 'M12 5v14M5 12h14',
  pointer: 'm5 4 15 6-6.5 2.5L11 19z',
  region: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  routines: 'M4 12v-1a4 4 0 0 1 4-4h12M17 4l3 3-3 3M20 12v1a4 4 0 0 1-4 4H4M7 14l-3 3 3 3',
  screen: 'M3 5h18v11H3zM9 20h6M12 16v4',
  stop: 'M6 6h12v12H6z',
  text: 'M5 7V5h14v2M12 5v14M9 19h6',
  windows: 'M3 8h14v12H3zM7 8V4h14v12h-4M3 12h14',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
