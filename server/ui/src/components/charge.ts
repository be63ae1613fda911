import type { Api } from "../api/client";
import { moneyIn, quantity } from "../lib/format";
import { amount, optional, type Column } from "./table";

export const costColumn = <Row>(
  title: string,
  chargeOf: (row: Row) => Api["Charge"],
  currency: string | undefined,
): Column<Row> => amount(title, moneyIn(currency), (row) => Number(chargeOf(row).cost) || undefined, optional);

/** The cost is left out where there are no prices. */
export const chargeColumns = <Row>(chargeOf: (row: Row) => Api["Charge"], currency: string | undefined) => [
  amount<Row>("Core-hours", quantity, (row) => Number(chargeOf(row).coreHours)),
  amount<Row>("GiB-hours", quantity, (row) => Number(chargeOf(row).memoryGibHours)),
  amount<Row>("GPU-hours", quantity, (row) => Number(chargeOf(row).gpuHours), optional),
  costColumn("Cost", chargeOf, currency),
];
