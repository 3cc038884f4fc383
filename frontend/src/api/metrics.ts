import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import type { components, operations } from "./schema";

type Schemas = components["schemas"];

export type Dashboard = Schemas["Dashboard"];
export type DashboardQuery = NonNullable<operations["get_dashboard"]["parameters"]["query"]>;

export function dashboardQuery(project_id: string, query: DashboardQuery) {
  const params = { path: { project_id }, query };
  return queryOptions({
    queryKey: ["dashboard", project_id, query],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/projects/{project_id}/dashboard", { params, signal })),
    placeholderData: keepPreviousData,
  });
}
