import { useAppApi, type Api } from "../api/client";
import { Section } from "../components/layout";
import { Loaded } from "../components/states";
import { amount, LocalTable, text, type Column } from "../components/table";
import { Line } from "../components/values";
import { useLinks } from "../lib/application";
import { bytes, count, percent } from "../lib/format";

export function StoragePage() {
  const links = useLinks();
  const contents = useAppApi("contents", {});
  const rdds = useAppApi("storage/summaries", {});
  const columns: Column<Api["RDDStorageInfo"]>[] = [
    amount("RDD", String, (rdd) => rdd.id),
    {
      title: "Name",
      kind: "wide",
      value: (rdd) => rdd.name,
      cell: ({ id, name }) => <Line text={name} href={links.page("storage/rdd", { id })} />,
    },
    text("Storage level", (rdd) => rdd.storageLevel),
    amount("Cached partitions", count, (rdd) => rdd.numCachedPartitions),
    amount("Share cached", percent, (rdd) => rdd.numCachedPartitions / (rdd.numPartitions || 1)),
    amount("In memory", bytes, (rdd) => rdd.memoryUsed),
    amount("On disk", bytes, (rdd) => rdd.diskUsed),
  ];
  const empty = (
    <Loaded from={contents} what="what the log holds">
      {({ blockUpdates }) =>
        blockUpdates
          ? "Nothing was cached at the log's end."
          : "Block updates were not logged, so the log cannot say what was cached. Set spark.eventLog.logBlockUpdates.enabled=true to record them."
      }
    </Loaded>
  );
  return (
    <Section title="Cached RDDs" note="at the log's end">
      <Loaded from={rdds} what="the storage">
        {(rows) => <LocalTable name="rdds" sort="RDD" columns={columns} rows={rows} empty={empty} />}
      </Loaded>
    </Section>
  );
}
