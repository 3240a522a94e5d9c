const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z';

/** Strokes on a grid of 24. */
export const ICON_PATHS = {
  signature: 'M5.5 10.5l4 4L18 5.5M5 19.5h14',
  inbox: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5',
  history: 'M3.5 12a8.5 8.5 0 1 0 2.7-6.2L3.5 8.5M3.5 4v4.5H8M12 8v4.5l3 1.5',
  accounts: 'M4 4v16h16M9 16v-4M13.5 16V7M18 16v-6',
  launch: 'M21 3L3 10.5l7 3.5 3.5 7zM21 3L10 14',
  signal: 'M3 12h4l3-8 4 16 3-8h4',
  automation: 'M13 3L5 13.5h6L10.5 21 19 10.5h-6z',
  channel: 'M6 16v-6a6 6 0 0 1 12 0v6l2 2H4zM10 21h4',
  plug: 'M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3',
  shield: 'M12 3l8 3v6c0 4.5-3.2 7.7-8 9-4.8-1.3-8-4.5-8-9V6zM9 12l2 2 4-4',
  sliders: 'M4 7h9M17 7h3M15 4.5v5M4 17h3M11 17h9M9 14.5v5',
  people:
    'M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM3 20a6 5 0 0 1 12 0M16 4.7a3.5 3.5 0 0 1 0 6.6M18 15.5c1.8.8 3 2.4 3 4.5',
  key: 'M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.3L20 3.5M16.5 7l3 3',
  book: 'M5 19V5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0 0 4h12M9 7.5h6',
  flag: 'M5 21V4h14l-3 4.5 3 4.5H5',
  agent: 'M11 5l1.9 5.1L18 12l-5.1 1.9L11 19l-1.9-5.1L4 12l5.1-1.9zM19 3v4M17 5h4',
  freeze: 'M12 3v18M4.2 7.5l15.6 9M4.2 16.5l15.6-9M9.5 4L12 6.5 14.5 4M9.5 20l2.5-2.5 2.5 2.5',
  upload: 'M12 16V4M7.5 8.5L12 4l4.5 4.5M4 16v4h16v-4',
  download: 'M12 4v12M7.5 11.5L12 16l4.5-4.5M4 16v4h16v-4',
  search: 'M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20',
  undo: 'M8 5L4 9l4 4M4 9h10.5a5.5 5.5 0 0 1 0 11H10',
  external: 'M14 4h6v6M20 4l-9 9M18 14v6H4V6h6',
  leave: 'M10 4H5v16h5M10 12h10M16 8l4 4-4 4',
  menu: 'M4 7h16M4 12h16M4 17h16',
  plus: 'M12 5v14M5 12h14',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  arrow: 'M5 12h14M13 6l6 6-6 6',
  left: 'M14.5 6l-6 6 6 6',
  unfold: 'M8 9.5l4-4 4 4M8 14.5l4 4 4-4',
  good: `${RING}M8.5 12.3l2.4 2.4 4.6-5`,
  info: `${RING}M12 11v5M12 8v.01`,
  bad: `${RING}M12 8v5M12 16v.01`,
  warn: 'M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.01',
};
export type IconName = keyof typeof ICON_PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={ICON_PATHS[name]} />
  </svg>
);
