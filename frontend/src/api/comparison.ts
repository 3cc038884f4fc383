import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import type { Schemas } from "./types";

export type Comparison = Schemas["Comparison"];
export type ComparedStep = Schemas["ComparedStep"];
export type Measure = Schemas["ComparedMeasure"];
export type Pair = Schemas["ComparedPair"];

export function comparisonQuery(conversation_id: string, other_id: string) {
  const params = { path: { conversation_id, other_id } };
  return queryOptions({
    queryKey: ["conversation", conversation_id, "comparison", other_id],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/v1/conversations/{conversation_id}/compare/{other_id}", { params, signal })),
    // It reads every payload of both, so it is made once for each visit and not each time the window is focused.
    refetchOnWindowFocus: false,
    gcTime: 60_000,
    structuralSharing: false,
  });
}
