import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { BY_CURSOR, type Cursor, everyPage } from "./paging";
import type { ConversationQuery, Schemas } from "./types";

export type ListedConversation = Schemas["ListedConversation"];
export type Snippet = Schemas["Snippet"];
export type Label = "name" | "model" | "service" | "environment" | "release";

const CONVERSATIONS_A_PAGE = 50;
const EVENTS_A_PAGE = 20_000;

/** A POST, which keeps end users' and conversations' ids out of proxies' logs. */
export function searchConversations(project_id: string, body: ConversationQuery, signal: AbortSignal, cursor?: Cursor) {
  const params = { path: { project_id }, query: { cursor, limit: CONVERSATIONS_A_PAGE } };
  return bodyOf(api.POST("/api/v1/projects/{project_id}/conversations/search", { params, body, signal }));
}

export function conversationsCsv(project_id: string, body: ConversationQuery): Promise<Blob> {
  const params = { path: { project_id } };
  return bodyOf(api.POST("/api/v1/projects/{project_id}/conversations/csv", { params, body, parseAs: "blob" }));
}

/** The busiest values of a label. */
export function labelsQuery(project_id: string, group_by: Label, from: string | undefined, to: string | undefined) {
  const params = { path: { project_id }, query: { group_by, from, to } };
  return queryOptions({
    queryKey: ["project", project_id, "label values", params.query],
    queryFn: async ({ signal }) => {
      const { groups } = await bodyOf(api.GET("/api/v1/projects/{project_id}/metrics", { params, signal }));
      return groups.flatMap(({ label }) => label || []);
    },
  });
}

export function conversationQuery(conversation_id: string) {
  const params = { path: { conversation_id } };
  return queryOptions({
    queryKey: ["conversation", conversation_id, "summary"],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/conversations/{conversation_id}", { params, signal })),
    // So that an answer asked for ahead of the page is not asked for again as the page appears.
    staleTime: 1000,
  });
}

export function turnsQuery(conversation_id: string) {
  const path = { conversation_id };
  return queryOptions({
    queryKey: ["conversation", conversation_id, "turns"],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        bodyOf(api.GET("/api/v1/conversations/{conversation_id}/turns", { params: { path, query }, signal })),
      ),
    staleTime: Infinity,
  });
}

export function eventsQuery(conversation_id: string) {
  return infiniteQueryOptions({
    queryKey: ["conversation", conversation_id, "events"],
    queryFn: ({ pageParam, signal }) => {
      const params = { path: { conversation_id }, query: { cursor: pageParam, limit: EVENTS_A_PAGE } };
      return bodyOf(api.GET("/api/v1/conversations/{conversation_id}/events", { params, signal }));
    },
    ...BY_CURSOR,
    staleTime: Infinity,
    structuralSharing: false,
  });
}

export function eventQuery(conversation_id: string, event_id: string) {
  const params = { path: { conversation_id, event_id } };
  return queryOptions({
    queryKey: ["conversation", conversation_id, "event", event_id],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/v1/conversations/{conversation_id}/events/{event_id}", { params, signal })),
    staleTime: Infinity,
    // A payload can be tens of megabytes: keep it briefly, and never compare it with its last copy.
    gcTime: 30_000,
    structuralSharing: false,
  });
}
