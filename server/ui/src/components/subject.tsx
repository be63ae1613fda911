import type { FunctionComponent } from "preact";
import { useNumberParam } from "../lib/location";
import { Problem } from "./states";

/** Makes a page of a component that shows the job, stage, query or RDD whose number is the parameter `id`. */
export function pageById(noun: string, Subject: FunctionComponent<{ id: number }>): FunctionComponent {
  return function Page() {
    const id = useNumberParam("id");
    if (id !== undefined) return <Subject id={id} />;
    return <Problem title={`This address names no ${noun}.`}>It needs a number, as in ?id=0.</Problem>;
  };
}
