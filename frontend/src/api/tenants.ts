import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import { TENANTS_KEY } from "./queryClient";
import type { Schemas } from "./types";

export type Tenant = Schemas["OwnTenant"];

export const tenantsQuery = queryOptions({
  queryKey: [TENANTS_KEY],
  queryFn: ({ signal }) => everyPage((query) => bodyOf(api.GET("/api/v1/tenants", { params: { query }, signal }))),
  staleTime: 30_000,
});
