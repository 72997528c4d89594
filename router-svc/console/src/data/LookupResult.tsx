import type { Lookup, LookupItem } from "../api/types";
import { Panel } from "../ui/Page";

function Highlighted({ item: { text, highlight } }: { item: LookupItem }) {
  const at = highlight ? text.indexOf(highlight) : -1;
  if (!highlight || at < 0) return <>{text}</>;
  return (
    <>
      {text.slice(0, at)}
      <mark>{highlight}</mark>
      {text.slice(at + highlight.length)}
    </>
  );
}

type Props = { lookup: Lookup; hrefOf: (input: string, value: string) => string };

export function LookupResult({ lookup, hrefOf }: Props) {
  return (
    <Panel isFlush heading={lookup.heading}>
      <ul class="items">
        {lookup.items.map((item, index) => (
          <li key={index}>
            {item.title && <h3>{item.title}</h3>}
            <p class="passage">
              <Highlighted item={item} />
            </p>
            {item.note && <small>{item.note}</small>}
            <div class="row links">
              {item.links?.map(({ label, input, value }) => (
                <a key={`${input} ${value}`} href={hrefOf(input, value)}>
                  {label}
                </a>
              ))}
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
