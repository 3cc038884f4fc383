import type { QueryKey } from "@tanstack/react-query";
import { queryClient } from "./queryClient";

/** A change that is over only once the queries which it affects have been read again. */
export async function changing<Result>(change: Promise<Result>, ...affected: QueryKey[]): Promise<Result> {
  const result = await change;
  await Promise.all(affected.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
  return result;
}
