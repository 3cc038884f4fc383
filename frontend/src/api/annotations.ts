import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { hasStatus, isOutOfReach } from "./errors";
import { everyPage, LARGEST_PAGE } from "./paging";
import type { Schemas } from "./types";

export type Note = Schemas["Note"];
export type Score = Schemas["Score"];
export type NewScore = Schemas["NewScoreRequest"];
export type AnnotationList = "notes" | "tags" | "scores";

export const FEEDBACK = "feedback";
export const LIMITS = { tag: 100, name: 200 };
const POLL_MS = 5000;

export const annotationsKey = (conversationId: string, list: AnnotationList) => ["annotations", conversationId, list];

/** Kept fresh, so that a teammate's changes appear. The longer the list, the less often. */
function polled<Item>(queryKey: string[], load: (signal: AbortSignal) => Promise<Item[]>) {
  return queryOptions({
    queryKey,
    queryFn: ({ signal }) => load(signal),
    staleTime: POLL_MS,
    refetchInterval: ({ state }) =>
      !isOutOfReach(state.error) && POLL_MS * (1 + Math.floor((state.data?.length ?? 0) / 500)),
  });
}

export function notesQuery(conversation_id: string) {
  const path = { conversation_id };
  return polled(annotationsKey(conversation_id, "notes"), (signal) =>
    everyPage((query) =>
      bodyOf(api.GET("/api/v1/conversations/{conversation_id}/notes", { params: { path, query }, signal })),
    ),
  );
}

export function tagsQuery(conversation_id: string) {
  const path = { conversation_id };
  return polled(annotationsKey(conversation_id, "tags"), (signal) =>
    everyPage((query) =>
      bodyOf(api.GET("/api/v1/conversations/{conversation_id}/tags", { params: { path, query }, signal })),
    ),
  );
}

export function scoresQuery(conversation_id: string) {
  const path = { conversation_id };
  return polled(annotationsKey(conversation_id, "scores"), (signal) =>
    everyPage((query) =>
      bodyOf(api.GET("/api/v1/conversations/{conversation_id}/scores", { params: { path, query }, signal })),
    ),
  );
}

/** The most used ones. */
export function projectTagsQuery(project_id: string) {
  const params = { path: { project_id }, query: { limit: LARGEST_PAGE } };
  return queryOptions({
    queryKey: ["project", project_id, "tags"],
    queryFn: async ({ signal }) =>
      (await bodyOf(api.GET("/api/v1/projects/{project_id}/tags", { params, signal }))).results,
  });
}

export function addNote(conversation_id: string, body: Schemas["NewNoteRequest"]) {
  const params = { path: { conversation_id } };
  return bodyOf(api.POST("/api/v1/conversations/{conversation_id}/notes", { params, body }));
}

export function editNote(note_id: string, text: string) {
  return bodyOf(api.PATCH("/api/v1/notes/{note_id}", { params: { path: { note_id } }, body: { text } }));
}

export function deleteNote(note_id: string) {
  return unlessGone(bodyOf(api.DELETE("/api/v1/notes/{note_id}", { params: { path: { note_id } } })));
}

export function addTag(conversation_id: string, name: string) {
  const params = { path: { conversation_id } };
  return bodyOf(api.POST("/api/v1/conversations/{conversation_id}/tags", { params, body: { name } }));
}

export function deleteTag(tag_id: string) {
  return unlessGone(bodyOf(api.DELETE("/api/v1/tags/{tag_id}", { params: { path: { tag_id } } })));
}

export function addScore(conversation_id: string, body: NewScore) {
  const params = { path: { conversation_id } };
  return bodyOf(api.POST("/api/v1/conversations/{conversation_id}/scores", { params, body }));
}

export function deleteScore(score_id: string) {
  return unlessGone(bodyOf(api.DELETE("/api/v1/scores/{score_id}", { params: { path: { score_id } } })));
}

/** A teammate may have deleted it a moment before. */
async function unlessGone(deletion: Promise<unknown>): Promise<void> {
  try {
    await deletion;
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
  }
}
