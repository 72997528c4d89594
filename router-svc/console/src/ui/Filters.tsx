// Controls that keep their value in the address.

import { useEffect, useRef, useState } from "preact/hooks";
import { offsetOf, setQuery, useQuery } from "../lib/address";
import { number } from "../lib/format";
import { t } from "../words";
import { Button } from "./Button";
import { type Option, Options } from "./Field";
import { Icon } from "./Icon";

export const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 250;

export function SearchBox({ label }: { label: string }) {
  const asked = useQuery().q ?? "";
  const [typed, setTyped] = useState<string>();
  const timer = useRef<ReturnType<typeof setTimeout>>();
  useEffect(() => () => clearTimeout(timer.current), []);
  const change = (q: string) => {
    setTyped(q);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      setQuery({ q });
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
  };
  return (
    <div class="search-box">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed ?? asked}
        onInput={(event) => change(event.currentTarget.value)}
      />
    </div>
  );
}

/** The first option's value is empty, and is the default. */
export function FilterSelect({ name, label, options }: { name: string; label: string; options: Option[] }) {
  const value = useQuery()[name] ?? "";
  return (
    <select aria-label={label} value={value} onChange={(event) => setQuery({ [name]: event.currentTarget.value })}>
      <Options options={options} />
    </select>
  );
}

export type Toggle = { value: string; label: string; count?: number };

export function FilterToggles({ name, label, toggles }: { name: string; label: string; toggles: Toggle[] }) {
  const chosen = useQuery()[name] ?? "";
  return (
    <fieldset class="toggles" aria-label={label}>
      {toggles.map(({ value, label, count }) => (
        <button key={value} type="button" aria-pressed={value === chosen} onClick={() => setQuery({ [name]: value })}>
          {label} {count !== undefined && <span class="count">{number(count)}</span>}
        </button>
      ))}
    </fieldset>
  );
}

export function Pager({ total }: { total: number }) {
  const offset = offsetOf(useQuery());
  const lastOffset = Math.max(0, Math.ceil(total / PAGE_SIZE) - 1) * PAGE_SIZE;
  // A list can shrink under its reader, as dead letters do when they are retried.
  useEffect(() => {
    if (offset > 0 && offset >= total) setQuery({ offset: lastOffset });
  }, [offset, total, lastOffset]);
  if (total === 0) return null;
  const turn = (to: number) => () => {
    setQuery({ offset: to });
    scrollTo(0, 0);
  };
  return (
    <div class="pager">
      <output>{t("range", { first: offset + 1, last: Math.min(total, offset + PAGE_SIZE), total })}</output>
      {total > PAGE_SIZE && (
        <div class="row">
          <Button isOff={offset === 0} onClick={turn(0)}>
            {t("firstPage")}
          </Button>
          <Button isOff={offset === 0} onClick={turn(Math.max(0, offset - PAGE_SIZE))}>
            {t("previousPage")}
          </Button>
          <Button isOff={offset >= lastOffset} onClick={turn(offset + PAGE_SIZE)}>
            {t("nextPage")}
          </Button>
          <Button isOff={offset >= lastOffset} onClick={turn(lastOffset)}>
            {t("lastPage")}
          </Button>
        </div>
      )}
    </div>
  );
}

/** The page that the address asks for, of a list that came whole. */
export function usePageOf<Item>(items: Item[]): Item[] {
  const offset = offsetOf(useQuery());
  return items.slice(offset, offset + PAGE_SIZE);
}

/** What the address asks of a list that the router searches and pages. */
export function useListQuery() {
  const query = useQuery();
  return { q: query.q?.trim(), offset: offsetOf(query), limit: PAGE_SIZE };
}
