import type { Source } from "../api/types";
import { moment } from "../lib/format";
import { Pager, usePageOf } from "../ui/Filters";
import { NoMatch } from "../ui/States";
import { labelOf, t } from "../words";

export const TIERS = ["1", "2", "3", "4"] as const;
const AUTHORS_SHOWN = 3;

/** Anything but a DOI or a web address stays text. */
function linkOf(place: string): string | undefined {
  if (/^https?:\/\//i.test(place)) return place;
  const doi = /^(?:doi:\s*)?(10\.\d+\/.+)$/i.exec(place)?.[1];
  return doi && `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
}

function Entry({ entry }: { entry: Source }) {
  const { title, authors, year, venue, doi_or_url, key_finding, found } = entry;
  const href = linkOf(doi_or_url);
  const names = authors.slice(0, AUTHORS_SHOWN).join(", ") + (authors.length > AUTHORS_SHOWN ? ", …" : "");
  const tier = TIERS[entry.tier - 1];
  const origin = found ? `${found.source}, ${moment(Date.parse(found.at))}` : t("builtIn");
  return (
    <li>
      <h2>
        {href ? (
          <a href={href} target="_blank" rel="noreferrer">
            {title}
          </a>
        ) : (
          title
        )}
      </h2>
      <small>{[names, year, venue, doi_or_url].filter(Boolean).join(" · ")}</small>
      {key_finding && <p>{key_finding}</p>}
      <small>{[tier && t(`tier.${tier}`), labelOf(entry.pack), origin].filter(Boolean).join(" · ")}</small>
    </li>
  );
}

export function Entries({ entries }: { entries: Source[] }) {
  const page = usePageOf(entries);
  if (entries.length === 0) return <NoMatch />;
  return (
    <>
      <ul class="items">
        {page.map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
      </ul>
      <Pager total={entries.length} />
    </>
  );
}
