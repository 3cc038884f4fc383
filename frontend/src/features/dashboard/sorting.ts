export type SortKey = string | number | null;

/** What is unknown comes last, whichever the direction. */
export function sorted<Row>(rows: Row[], keyOf: (row: Row) => SortKey, isAscending: boolean): Row[] {
  return rows.toSorted((one, other) => {
    const [a, b] = [keyOf(one), keyOf(other)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b));
    return isAscending ? order : -order;
  });
}
