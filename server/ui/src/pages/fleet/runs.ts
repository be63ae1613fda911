import { address, base, withQuery, type Query } from "../../lib/location";

/** The list of the runs that the fleet page now covers, narrowed further. */
export function runsLink(more: Query = {}): string {
  const given = address.get().searchParams;
  const filter = ["team", "user", "job", "name", "from", "to"].map((name) => [name, given.get(name) ?? ""] as const);
  return withQuery(`${base}/`, { ...Object.fromEntries(filter), ...more });
}
