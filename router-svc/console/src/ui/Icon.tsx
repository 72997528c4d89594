const SHAPES = {
  logo: "M4 18l6-7 4 3 6-8",
  titles: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  data: "M4 6c0-4 16-4 16 0s-16 4-16 0v12c0 4 16 4 16 0V6M4 12c0 4 16 4 16 0",
  runs: "M7 4l13 8-13 8z",
  batches: "M12 3l9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5",
  cluster: "M4 4h16v6H4zM4 14h16v6H4zM8 7h.01M8 17h.01",
  knowledge: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1v14",
  admin: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6z",
  plus: "M12 5v14M5 12h14",
  check: "M5 13l4 4L19 7",
  cross: "M6 6l12 12M18 6L6 18",
  warning: "M12 3l10 18H2zM12 10v5M12 18h.01",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18M12 7v5l3 2",
  spinner: "M12 3a9 9 0 109 9",
  dash: "M6 12h12",
  info: "M12 3a9 9 0 100 18 9 9 0 000-18M12 11v5M12 8h.01",
  flag: "M5 21V4h13l-3 4 3 4H5",
  search: "M10 3a7 7 0 100 14 7 7 0 000-14M15 15l6 6",
  upload: "M12 16V4M7 9l5-5 5 5M4 20h16",
  download: "M12 4v12M7 11l5 5 5-5M4 20h16",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  folder: "M3 5h7l2 3h9v11H3z",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9a3 3 0 100 6 3 3 0 000-6",
  again: "M20 12a8 8 0 11-3-6.200M18 2v5h-5",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14",
  menu: "M4 6h16M4 12h16M4 18h16",
};

export type IconName = keyof typeof SHAPES;

/** An icon only adds to the words beside it, so screen readers skip it. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={SHAPES[name]} />
    </svg>
  );
}
