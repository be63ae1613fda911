// What a run cost, how it would go at another size, and which settings to use.
import { useAppApi } from "../../api/client";
import { TextFilter } from "../../components/controls";
import { Heading } from "../../components/layout";
import { Loaded } from "../../components/states";
import { useParam } from "../../lib/location";
import { Cost } from "./cost";
import { Sizes } from "./sizes";
import { Tuning } from "./tuning";

/** The parameter counts once it has its unit, so that no request is made for each key that is typed. */
function useDeadline(): string | undefined {
  const typed = useParam("deadline").trim();
  return /^\d+(\.\d+)?(ms|s|m|min|h|d)$/.test(typed) && parseFloat(typed) > 0 ? typed : undefined;
}

export function WhatIfPage() {
  const deadline = useDeadline();
  return (
    <>
      <Heading title="What if">
        <div class="tools">
          <TextFilter name="deadline" label="Deadline, such as 30m" />
        </div>
      </Heading>
      <Loaded from={useAppApi("whatif", { deadline })} what="the prediction">
        {(answer) => <Sizes of={answer} />}
      </Loaded>
      <Tuning deadline={deadline} />
      <Loaded from={useAppApi("cost", {})} what="the cost">
        {(cost) => <Cost of={cost} />}
      </Loaded>
    </>
  );
}
