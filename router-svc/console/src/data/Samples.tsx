import { send } from "../api/client";
import { requestOf } from "../api/datasets";
import { startRun } from "../api/runs";
import { packNamed } from "../api/session";
import type { Dataset, Sample } from "../api/types";
import { path } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { ActionButton } from "../ui/Button";
import { Await } from "../ui/States";
import { fromPack, labelOf, language, t } from "../words";

async function runSample(sample: Sample) {
  const dataset = await send<Dataset>("POST", path`v1/samples/${sample.id}`);
  await startRun({ ...requestOf(dataset), language: language() });
}

function Card({ sample }: { sample: Sample }) {
  const title = fromPack("sample", sample.id, sample.title);
  return (
    <li class="panel panel-body stack">
      <div>
        <small>{labelOf(sample.pack)}</small>
        <h3>{title}</h3>
      </div>
      <p class="soft">{fromPack("pack", sample.pack, packNamed(sample.pack)?.description ?? "")}</p>
      <q lang="en">{sample.query}</q>
      <ActionButton kind="primary" icon="runs" label={`${t("runSample")}: ${title}`} work={() => runSample(sample)}>
        {t("runSample")}
      </ActionButton>
    </li>
  );
}

export function Samples() {
  const loaded = useGet<Sample[]>("v1/samples");
  return (
    <Await loaded={loaded}>
      {(samples) =>
        samples.length > 0 && (
          <section class="stack">
            <h2>{t("trySample")}</h2>
            <ul class="cards">
              {samples.map((sample) => (
                <Card key={sample.id} sample={sample} />
              ))}
            </ul>
          </section>
        )
      }
    </Await>
  );
}
