import { useMemo } from "preact/hooks";
import type { Api } from "../../api/client";
import type { Graph } from "../../graph/model";
import { GraphViewer } from "../../graph/viewer";
import { clip, firstLine } from "../../lib/format";

function rddGraph({ rdds }: Api["StageProfile"]): Graph {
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

export function RddGraph({ stage }: { stage: Api["StageProfile"] }) {
  return <GraphViewer graph={useMemo(() => rddGraph(stage), [stage])} name={`stage-${stage.stageId}`} />;
}
