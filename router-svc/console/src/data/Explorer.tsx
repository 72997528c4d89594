// A pack's look-ups, such as a search or an entity's page. Each has an address.

import { useEffect, useState } from "preact/hooks";
import { provide, requestOf } from "../api/datasets";
import { inspect } from "../api/runs";
import { session } from "../api/session";
import type { Dataset, Lookup, Pack } from "../api/types";
import { address, go, useQuery } from "../lib/address";
import { withQuery } from "../lib/paths";
import { useLoad } from "../lib/useLoad";
import { Button } from "../ui/Button";
import { SelectField, TextField } from "../ui/Field";
import { Panel } from "../ui/Page";
import { Await, Empty, Loading } from "../ui/States";
import { fromPack, labelOf, language, t } from "../words";
import { LookupResult } from "./LookupResult";

type Props = { pack: Pack; dataset?: Dataset };

function hrefOf(input: string, value: string): string {
  return withQuery(address.value.base, { tab: address.value.query.tab, input, value });
}

function Answer({ pack, dataset, input, value }: Props & { input: string; value: string }) {
  const loaded = useLoad(JSON.stringify([input, value, language()]), async (signal): Promise<Lookup> => {
    await provide(dataset);
    const base = dataset ? requestOf(dataset) : { pack: pack.name, title: session().me.titles?.[0], inputs: {} };
    const { details, text } = await inspect({ ...base, inputs: { ...base.inputs, [input]: value } }, signal);
    return details.lookup ?? { heading: value, items: [{ title: "", text }] };
  });
  if (loaded.isStale) return <Loading />;
  return <Await loaded={loaded}>{(lookup) => <LookupResult lookup={lookup} hrefOf={hrefOf} />}</Await>;
}

export function Explorer({ pack, dataset }: Props) {
  const lookups = pack.inputs.filter((input) => input.lookup);
  const { input = lookups[0]?.name ?? "", value = "" } = useQuery();
  const [form, setForm] = useState({ input, value });
  useEffect(() => setForm({ input, value }), [input, value]);
  const help = fromPack("input", form.input, lookups.find(({ name }) => name === form.input)?.description ?? "");
  const submit = (event: Event) => {
    event.preventDefault();
    go(hrefOf(form.input, form.value));
  };
  return (
    <>
      <Panel>
        <form class="lookup-form" onSubmit={submit}>
          <SelectField
            label={t("lookupKind")}
            options={lookups.map(({ name }) => [name, labelOf(name)])}
            value={form.input}
            onChange={(input) => setForm({ ...form, input })}
          />
          <TextField
            label={t("lookupText")}
            help={help}
            required
            value={form.value}
            onChange={(value) => setForm({ ...form, value })}
          />
          <Button kind="primary" icon="search">
            {t("lookUp")}
          </Button>
        </form>
      </Panel>
      {value ? (
        <Answer pack={pack} dataset={dataset} input={input} value={value} />
      ) : (
        <Empty heading={t("nothingLookedUp")} />
      )}
    </>
  );
}
