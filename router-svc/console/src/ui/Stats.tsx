import { NOTHING, number } from "../lib/format";
import { Icon } from "./Icon";

type Stat = { label: string; value: number | undefined; href?: string; warns?: boolean };

/** A row of counts. One that `warns` is marked when it is above zero. */
export function Stats({ stats }: { stats: Stat[] }) {
  return (
    <div class="stats">
      {stats.map(({ label, value, href, warns }) => {
        const Tag = href ? "a" : "div";
        const isRaised = Boolean(warns && value);
        return (
          <Tag key={label} href={href} class={isRaised ? "stat raised" : "stat"}>
            <span>{label}</span>
            <strong>
              {value === undefined ? NOTHING : number(value)} {isRaised && <Icon name="warning" />}
            </strong>
          </Tag>
        );
      })}
    </div>
  );
}
