import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { searchConversations } from "./conversations";
import { BY_CURSOR } from "./paging";
import type { operations } from "./schema";
import type { ConversationQuery, Schemas } from "./types";

/** With what it is grouped by, since one answer stays on screen while the next is on its way. */
export type Dashboard = Schemas["Dashboard"] & { group: Label };
export type DashboardQuery = NonNullable<operations["get_dashboard"]["parameters"]["query"]>;
export type Departure = Schemas["Departure"];
export type Factor = Schemas["Factor"];
export type Label = NonNullable<DashboardQuery["group_by"]>;
export type Labels = Pick<DashboardQuery, Label>;
export type Line = Schemas["Line"];
export type Measures = Schemas["Measures"];
export type Operation = Schemas["Operation"];
export type Selection = Labels &
  Pick<ConversationQuery, "from" | "to" | "turns" | "status" | "attribute"> &
  Pick<ConversationQuery, "min_duration_ms" | "max_duration_ms" | "min_first_token_ms">;

export function dashboardQuery(project_id: string, query: DashboardQuery & { group_by: Label }) {
  const params = { path: { project_id }, query };
  return queryOptions({
    queryKey: ["dashboard", project_id, query],
    queryFn: async ({ signal }): Promise<Dashboard> => ({
      ...(await bodyOf(api.GET("/api/v1/projects/{project_id}/dashboard", { params, signal }))),
      group: query.group_by,
    }),
    placeholderData: keepPreviousData,
  });
}

/** Its `from` and `to` are those of all that the project has recorded. */
export function allTimeQuery(project_id: string, labels: Labels) {
  const params = { path: { project_id }, query: labels };
  return queryOptions({
    queryKey: ["metrics", project_id, labels],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/projects/{project_id}/metrics", { params, signal })),
  });
}

export function costliestQuery(project_id: string, query: Labels & Pick<Selection, "from" | "to">) {
  const params = { path: { project_id }, query };
  return queryOptions({
    queryKey: ["costliest", project_id, query],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/projects/{project_id}/costliest", { params, signal })),
    placeholderData: keepPreviousData,
  });
}

/** Both of these may decrypt payloads, which a glance at another window should not repeat. */
const DRILL_DOWN_STALE_MS = 60_000;

export function explainQuery(project_id: string, body: Selection) {
  const params = { path: { project_id } };
  return queryOptions({
    queryKey: ["explain", project_id, body],
    queryFn: ({ signal }) => bodyOf(api.POST("/api/v1/projects/{project_id}/explain", { params, body, signal })),
    staleTime: DRILL_DOWN_STALE_MS,
  });
}

export function matchesQuery(project_id: string, selection: Selection) {
  return infiniteQueryOptions({
    queryKey: ["matches", project_id, selection],
    queryFn: ({ pageParam, signal }) => searchConversations(project_id, selection, signal, pageParam),
    ...BY_CURSOR,
    staleTime: DRILL_DOWN_STALE_MS,
  });
}
