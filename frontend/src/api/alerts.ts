import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { BY_CURSOR, everyPage } from "./paging";
import type { Schemas } from "./types";

export type AlertRule = Schemas["AlertRule"];
export type NewAlertRule = Schemas["NewAlertRuleRequest"];
export type AlertMetric = Schemas["AlertMetric"];
export type AlertFilters = Schemas["AlertFilters"];
export type AlertDestination = Schemas["AlertDestination"];
export type AlertNotification = Schemas["AlertNotification"];
export type AlertDelivery = Schemas["AlertDelivery"];

const POLL_MS = 3000;
const HISTORY_PAGE = 20;
const HOUR_MS = 3_600_000;

export const alertsKey = (project_id: string) => ["project", project_id, "alerts"];

export function rulesQuery(project_id: string) {
  return queryOptions({
    queryKey: [...alertsKey(project_id), "rules"],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        bodyOf(
          api.GET("/api/v1/projects/{project_id}/alert-rules", { params: { path: { project_id }, query }, signal }),
        ),
      ),
    refetchInterval: POLL_MS,
  });
}

export function destinationsQuery(project_id: string) {
  return queryOptions({
    queryKey: [...alertsKey(project_id), "destinations"],
    queryFn: ({ signal }) =>
      everyPage((query) => {
        const params = { path: { project_id }, query };
        return bodyOf(api.GET("/api/v1/projects/{project_id}/alert-destinations", { params, signal }));
      }),
  });
}

export function historyQuery(project_id: string) {
  return infiniteQueryOptions({
    queryKey: [...alertsKey(project_id), "history"],
    queryFn: ({ pageParam, signal }) => {
      const params = { path: { project_id }, query: { cursor: pageParam, limit: HISTORY_PAGE } };
      return bodyOf(api.GET("/api/v1/projects/{project_id}/alert-history", { params, signal }));
    },
    ...BY_CURSOR,
    refetchInterval: POLL_MS,
  });
}

function lastHours(hours: number) {
  const now = Date.now();
  return { from: new Date(now - hours * HOUR_MS).toISOString(), to: new Date(now).toISOString() };
}

/** What a rule with these filters would have seen in the last day, to set its threshold by. */
export function lastDayQuery(project_id: string, filters: AlertFilters) {
  return queryOptions({
    queryKey: ["project", project_id, "alert-last-day", filters],
    queryFn: async ({ signal }) => {
      const params = { path: { project_id }, query: { ...filters, ...lastHours(24), step: "1d" } };
      return (await bodyOf(api.GET("/api/v1/projects/{project_id}/metrics", { params, signal }))).total;
    },
    staleTime: 60_000,
  });
}

export function knownLabelsQuery(project_id: string) {
  return queryOptions({
    queryKey: ["project", project_id, "alert-labels"],
    queryFn: async ({ signal }) => {
      const params = { path: { project_id }, query: lastHours(7 * 24) };
      return (await bodyOf(api.GET("/api/v1/projects/{project_id}/dashboard", { params, signal }))).labels;
    },
    staleTime: 300_000,
  });
}

export function addRule(project_id: string, body: NewAlertRule) {
  return bodyOf(api.POST("/api/v1/projects/{project_id}/alert-rules", { params: { path: { project_id } }, body }));
}

export function editRule(rule_id: string, body: Partial<NewAlertRule>) {
  return bodyOf(api.PATCH("/api/v1/alert-rules/{rule_id}", { params: { path: { rule_id } }, body }));
}

export function deleteRule(rule_id: string) {
  return bodyOf(api.DELETE("/api/v1/alert-rules/{rule_id}", { params: { path: { rule_id } } }));
}

export function addDestination(project_id: string, body: Schemas["NewAlertDestinationRequest"]) {
  const params = { path: { project_id } };
  return bodyOf(api.POST("/api/v1/projects/{project_id}/alert-destinations", { params, body }));
}

export function editDestination(destination_id: string, body: { name: string; address: string }) {
  const params = { path: { destination_id } };
  return bodyOf(api.PATCH("/api/v1/alert-destinations/{destination_id}", { params, body }));
}

export function deleteDestination(destination_id: string) {
  return bodyOf(api.DELETE("/api/v1/alert-destinations/{destination_id}", { params: { path: { destination_id } } }));
}

export function testDestination(destination_id: string) {
  return bodyOf(api.POST("/api/v1/alert-destinations/{destination_id}/test", { params: { path: { destination_id } } }));
}
