import { useMemo } from "preact/hooks";
import type { Api } from "../../api/client";
import type { Graph } from "../../graph/model";
import { GraphViewer } from "../../graph/viewer";
import { clip, firstLine } from "../../lib/format";

function rddGraph({ rdds }: Pick<Api["StageProfile"], "rdds">): Graph {
  const ids = new Set(rdds.map((rdd) => rdd.rddId));
  const groups = new Map(
    rdds.flatMap(({ scopes }) =>
      scopes.slice(-1).map(({ id }) => [`scope ${id}`, scopes.map((scope) => scope.name).join(" › ")]),
    ),
  );
  return {
    direction: "TB",
    groups: [...groups].map(([id, title]) => ({ id, title })),
    nodes: rdds
      .toSorted((a, b) => a.rddId - b.rddId)
      .map((rdd) => ({
        id: String(rdd.rddId),
        title: `${clip(firstLine(rdd.name), 44)} [${rdd.rddId}]`,
        lines: [
          clip(rdd.callSite, 56),
          (["cached", "barrier", "indeterminate"] as const).filter((trait) => rdd[trait]).join(", "),
        ].filter(Boolean),
        detail: [rdd.name, rdd.callSite, ...rdd.scopes.map((scope) => scope.name)].join("\n"),
        group: rdd.scopes.length ? `scope ${rdd.scopes.at(-1)?.id}` : undefined,
        tone: rdd.cached ? "good" : undefined,
      })),
    edges: rdds.flatMap((rdd) =>
      rdd.parentIds.filter((id) => ids.has(id)).map((id) => ({ from: String(id), to: String(rdd.rddId) })),
    ),
  };
}

/** An RDD that several stages compute is drawn in each. A shuffle's parent is in another stage. */
export function jobRddGraph(stages: Api["JobStage"][]): Graph {
  const homes = new Map(stages.flatMap(({ stageId, rdds }) => rdds.map(({ rddId }) => [rddId, stageId] as const)));
  return {
    direction: "TB",
    groups: stages.map(({ stageId, status }) => ({
      id: `stage ${stageId}`,
      title: `Stage ${stageId} · ${status.toLowerCase()}`,
    })),
    nodes: stages.flatMap((stage) =>
      rddGraph(stage).nodes.map((node) => ({
        ...node,
        id: `${stage.stageId}.${node.id}`,
        group: `stage ${stage.stageId}`,
      })),
    ),
    edges: stages.flatMap(({ stageId, rdds }) => {
      const own = new Set(rdds.map((rdd) => rdd.rddId));
      return rdds.flatMap(({ rddId, parentIds }) =>
        parentIds
          .filter((id) => homes.has(id))
          .map((id) => ({ from: `${own.has(id) ? stageId : homes.get(id)}.${id}`, to: `${stageId}.${rddId}` })),
      );
    }),
  };
}

export function RddGraph({ stage }: { stage: Api["StageProfile"] }) {
  return <GraphViewer graph={useMemo(() => rddGraph(stage), [stage])} name={`stage-${stage.stageId}`} />;
}
