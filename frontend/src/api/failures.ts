import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { changing } from "./changing";
import { api, bodyOf } from "./client";
import { conversationQuery } from "./conversations";
import { hasStatus, isOutOfReach } from "./errors";
import { formatExact } from "./exactJson";
import { isUnderWay } from "./experiments";
import { BY_CURSOR, everyPage } from "./paging";
import { queryClient } from "./queryClient";
import type { Schemas } from "./types";

export type Failure = Schemas["Failure"];
export type NewResult = Schemas["NewResultRequest"];
export type Predicate = Schemas["PredicateRequest"];
export type Proof = Schemas["Proof"];
export type Result = Schemas["RunResult"];
export type Run = Schemas["FailureRun"];
export type Validator = Schemas["ValidatorRequest"];

export const LIMITS = { text: 4000, pattern: 1000, path: 500, command: 2000, predicates: 20, amount: 1_000_000 };

const A_PAGE = 20;
const POLL_MS = { watched: 1000, open: 4000, idle: 15_000 };
const FAILURE = "/api/v1/failures/{failure_id}";
const OF_CONVERSATION = "/api/v1/conversations/{conversation_id}/failures";

function hasPredicate({ validator }: Failure): boolean {
  return validator !== null && !["command", "person", "judge"].includes(validator.type);
}

/** It has ended and its recording is whole, but it has no result. */
export function awaitsResult(run: Run): boolean {
  return !isUnderWay(run) && run.is_indexed && run.has_branch && run.result === null;
}

/** Something about it is about to change without anyone's asking. */
export function isUnsettled(run: Run, failure: Failure): boolean {
  if (run.result !== null || run.status === "expired") return false;
  return isUnderWay(run) || !run.is_indexed || (awaitsResult(run) && hasPredicate(failure));
}

export function projectFailuresQuery(project_id: string, status?: Failure["status"]) {
  return infiniteQueryOptions({
    queryKey: ["failures", "of project", project_id, status],
    queryFn: ({ pageParam: cursor, signal }) => {
      const params = { path: { project_id }, query: { status, cursor, limit: A_PAGE } };
      return bodyOf(api.GET("/api/v1/projects/{project_id}/failures", { params, signal }));
    },
    ...BY_CURSOR,
    refetchInterval: ({ state }) => !isOutOfReach(state.error) && POLL_MS.idle,
  });
}

function failuresOf(conversation_id: string, signal: AbortSignal) {
  const path = { conversation_id };
  return everyPage((query) => bodyOf(api.GET(OF_CONVERSATION, { params: { path, query }, signal })));
}

export function conversationFailuresQuery(conversation_id: string) {
  return queryOptions({
    queryKey: ["failures", "of conversation", conversation_id],
    queryFn: ({ signal }) => failuresOf(conversation_id, signal),
    refetchInterval: ({ state }) => !isOutOfReach(state.error) && POLL_MS.idle,
  });
}

/** Those of a conversation, and of every one that it was branched from. */
export function inheritedFailuresQuery(conversationId: string) {
  return queryOptions({
    queryKey: ["failures", "inherited", conversationId],
    queryFn: async ({ signal }) => {
      const found: Failure[] = [];
      const seen = new Set<string>();
      for (let id: string | null = conversationId; id !== null && !seen.has(id); ) {
        seen.add(id);
        const conversation: Schemas["Conversation"] = await queryClient.fetchQuery(conversationQuery(id));
        if (conversation.is_failure) found.push(...(await failuresOf(id, signal)));
        id = conversation.branch?.parent_id ?? null;
      }
      return found;
    },
  });
}

export function failureQuery(failure_id: string) {
  return queryOptions({
    queryKey: ["failure", failure_id, "summary"],
    queryFn: ({ signal }) => bodyOf(api.GET(FAILURE, { params: { path: { failure_id } }, signal })),
    refetchInterval: ({ state }) => !isOutOfReach(state.error) && POLL_MS.open,
  });
}

export function runsQuery(failure: Failure, purpose?: Run["purpose"]) {
  return infiniteQueryOptions({
    queryKey: ["failure", failure.id, "runs", purpose],
    queryFn: ({ pageParam: cursor, signal }) => {
      const params = { path: { failure_id: failure.id }, query: { purpose, cursor, limit: A_PAGE } };
      return bodyOf(api.GET(`${FAILURE}/runs`, { params, signal }));
    },
    ...BY_CURSOR,
    refetchInterval: ({ state: { data, error } }) => {
      const isLive = data?.pages.some(({ results }) => results.some((run) => isUnsettled(run, failure)));
      return !isOutOfReach(error) && (isLive ? POLL_MS.watched : POLL_MS.open);
    },
  });
}

/** Null where the experiment is no run of this failure, as a verification of another failure is not. */
export function runQuery(failure: Failure, run_id: string) {
  const params = { path: { failure_id: failure.id, run_id } };
  return queryOptions({
    queryKey: ["failure", failure.id, "run", run_id],
    queryFn: ({ signal }) =>
      bodyOf(api.GET(`${FAILURE}/runs/{run_id}`, { params, signal })).catch((error: unknown) => {
        if (hasStatus(error, 404)) return null;
        throw error;
      }),
    refetchInterval: ({ state: { data, error } }) =>
      !isOutOfReach(error) && data !== null && (data && isUnsettled(data, failure) ? POLL_MS.watched : POLL_MS.idle),
  });
}

function showingMarks(project_id: string, conversation_id: string) {
  const lists = ["latest conversations", "shown conversations"].map((what) => ["project", project_id, what]);
  return [["failures"], ["conversation", conversation_id, "summary"], ...lists];
}

export function markFailure({ id, project_id }: Schemas["Conversation"], body: Schemas["NewFailureRequest"]) {
  const request = { params: { path: { conversation_id: id } }, body, bodySerializer: formatExact };
  return changing(bodyOf(api.POST(OF_CONVERSATION, request)), ...showingMarks(project_id, id));
}

export function withdrawFailure({ id: failure_id, project_id, conversation_id }: Failure) {
  const change = bodyOf(api.DELETE(FAILURE, { params: { path: { failure_id } } }));
  return changing(change, ...showingMarks(project_id, conversation_id));
}

/** Someone else may have given one first, so the failure is read again after a refusal too. */
export function giveResult({ id: failure_id }: Failure, { id: run_id }: Run, body: NewResult) {
  const request = { params: { path: { failure_id, run_id } }, body };
  return bodyOf(api.POST(`${FAILURE}/runs/{run_id}/result`, request)).finally(() =>
    queryClient.invalidateQueries({ queryKey: ["failure", failure_id] }),
  );
}
