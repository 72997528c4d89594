import { packNamed } from "../api/session";
import type { Title } from "../api/types";
import { Explained } from "../forms/Explained";
import { path, withQuery } from "../lib/paths";

/** A message about a title, which points at the controls of its definition. */
export function AboutTitle({ title, text }: { title: Title; text: string }) {
  const hrefOf = (focus: string) =>
    withQuery(path`#/titles/${title.name}`, focus === "files" ? { tab: "files" } : { tab: "definition", focus });
  return <Explained text={text} pack={packNamed(title.definition.pack)} hrefOf={hrefOf} />;
}
