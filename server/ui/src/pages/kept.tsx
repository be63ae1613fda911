// What is left of a run whose log has been cleaned away.
import type { ComponentChildren } from "preact";
import { useAppApi } from "../api/client";
import { Loading } from "../components/states";
import { DiagnosisOf } from "./diagnosis";
import { Cost } from "./whatif/cost";

/** Shows its children if nothing is left. */
export function Kept({ children }: { children: ComponentChildren }) {
  const diagnosis = useAppApi("diagnosis", {});
  const cost = useAppApi("cost", diagnosis.data && {}).data;
  if (!diagnosis.data) return diagnosis.isLoading ? <Loading what="the application" /> : <>{children}</>;
  return (
    <>
      <DiagnosisOf diagnosis={diagnosis.data} />
      {cost && <Cost of={cost} />}
    </>
  );
}
