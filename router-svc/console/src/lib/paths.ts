// Builds addresses, so that a user's text is always escaped.

export type Query = Record<string, string | number | boolean | null | undefined>;

/** A template tag that escapes each value as one part of a path. */
export function path(fixed: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: fixed }, ...values.map(encodeURIComponent));
}

/** Empty, zero and false values are left out. */
export function withQuery(base: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value);
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${base}?${text}` : base;
}
