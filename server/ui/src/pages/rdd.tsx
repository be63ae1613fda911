import { useAppApi, type Api } from "../api/client";
import { Facts, Heading, Section } from "../components/layout";
import { pageParams } from "../components/lists";
import { Loaded } from "../components/states";
import { pageById } from "../components/subject";
import { amount, LocalTable, optional, Table, text, usePaging, type Column } from "../components/table";
import { IdLinks, Line } from "../components/values";
import { useLinks } from "../lib/application";
import { bytes, count } from "../lib/format";

const HOLDERS: Column<Api["RDDDataDistribution"]>[] = [
  text("Address", (holder) => holder.address, { kind: "wide" }),
  amount("In memory", bytes, (holder) => holder.memoryUsed),
  amount("Of that, off-heap", bytes, (holder) => holder.offHeapMemoryUsed, optional),
  amount("Memory left", bytes, (holder) => holder.memoryRemaining),
  amount("On disk", bytes, (holder) => holder.diskUsed),
];

export const RddPage = pageById("RDD", ({ id: rddId }) => {
  const links = useLinks();
  const paging = usePaging("blockName");
  const partitions: Column<Api["RDDPartitionInfo"]>[] = [
    text("Block", (block) => block.blockName, { sortBy: "blockName" }),
    text("Storage level", (block) => block.storageLevel, { sortBy: "storageLevel" }),
    { title: "Executors", kind: "wide", cell: (block) => <IdLinks ids={block.executors} href={links.executor} /> },
    amount("In memory", bytes, (block) => block.memoryUsed, { sortBy: "memoryUsed" }),
    amount("On disk", bytes, (block) => block.diskUsed, { sortBy: "diskUsed" }),
  ];
  return (
    <Loaded from={useAppApi("storage/rdd/{rddId}/blocks", { rddId, ...pageParams(paging) })} what={`RDD ${rddId}`}>
      {(rdd) => (
        <>
          <Heading title={`RDD ${rddId}`}>
            <Line text={rdd.name} />
          </Heading>
          <Facts
            of={{
              "Storage level": rdd.storageLevel,
              "Cached partitions": `${count(rdd.numCachedPartitions)} of ${count(rdd.numPartitions)}`,
              "In memory": bytes(rdd.memoryUsed),
              "On disk": bytes(rdd.diskUsed),
            }}
          />
          <Section title="By executor">
            <LocalTable
              name="holders"
              columns={HOLDERS}
              rows={rdd.dataDistribution ?? []}
              length={20}
              empty="No executor holds any of it."
            />
          </Section>
          <Section title="Partitions">
            <Table
              paging={paging}
              total={rdd.numCachedPartitions}
              columns={partitions}
              rows={rdd.partitions}
              empty="No partition is cached."
            />
          </Section>
        </>
      )}
    </Loaded>
  );
});
