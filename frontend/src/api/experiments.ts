import { queryOptions } from "@tanstack/react-query";
import { changing } from "./changing";
import { api, bodyOf } from "./client";
import { hasStatus, isOutOfReach } from "./errors";
import { formatExact, parseExact } from "./exactJson";
import { everyPage } from "./paging";
import type { Schemas } from "./types";

export type Concern = Schemas["Concern"];
export type Decision = Schemas["DecisionRequest"];
export type Editable = Schemas["Editable"];
export type Experiment = Schemas["Experiment"];
export type Holding = Exclude<Experiment["hold"], "none">;
export type NewExperiment = Schemas["PlanRequest"];
export type Outcome = NonNullable<Experiment["outcome"]>;
export type Pause = Schemas["Pause"];
export type RerunCheck = Schemas["RerunCheck"];
export type Runner = Schemas["Runner"];

export const LONGEST_LABEL = 100;

const POLL_MS = { watched: 700, listed: 2000, idle: 15_000 };
const EXPERIMENT = "/api/v1/experiments/{experiment_id}";
const EXPERIMENTS = "/api/v1/conversations/{conversation_id}/experiments";

export function isUnderWay({ status }: Pick<Experiment, "status">): boolean {
  return status === "armed" || status === "running" || status === "paused";
}

/** Values that may go back to the agent are read and written with their numbers exactly as they are. */
const EXACTLY = { bodySerializer: (body: unknown) => formatExact(body) };
const AS_TEXT = { parseAs: "text", ...EXACTLY } as const;

async function exactBodyOf<Body>(call: Parameters<typeof bodyOf<string>>[0]): Promise<Body> {
  return parseExact(await bodyOf(call)) as Body;
}

export function experimentsQuery(conversation_id: string) {
  const path = { conversation_id };
  return queryOptions({
    queryKey: ["conversation", conversation_id, "experiments"],
    queryFn: ({ signal }) => everyPage((query) => bodyOf(api.GET(EXPERIMENTS, { params: { path, query }, signal }))),
    refetchInterval: ({ state: { data, error } }) =>
      !isOutOfReach(error) && (data?.some(isUnderWay) ? POLL_MS.listed : POLL_MS.idle),
  });
}

/** Followed until it has ended and its branch is whole. */
export function experimentQuery(experiment_id: string) {
  const params = { path: { experiment_id } };
  return queryOptions({
    queryKey: ["experiment", experiment_id, "summary"],
    queryFn: ({ signal }) => exactBodyOf<Experiment>(api.GET(EXPERIMENT, { params, signal, ...AS_TEXT })),
    refetchInterval: ({ state: { data, error } }) => {
      if (isOutOfReach(error)) return false;
      if (!data || isUnderWay(data) || (data.started_at && !data.is_indexed)) return POLL_MS.watched;
      // A run that was cancelled or lost may still report how it ended.
      return data.started_at !== null && data.outcome === null && POLL_MS.idle;
    },
    // The person is in their terminal just when it matters.
    refetchIntervalInBackground: true,
  });
}

export function pausesQuery({ id: experiment_id, status }: Experiment) {
  const path = { experiment_id };
  type Page = { results: Pause[]; next: string | null };
  return queryOptions({
    queryKey: ["experiment", experiment_id, "pauses"],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        exactBodyOf<Page>(api.GET(`${EXPERIMENT}/pauses`, { params: { path, query }, signal, ...AS_TEXT })),
      ),
    refetchInterval: status === "paused" && POLL_MS.listed,
  });
}

export function rerunCheckQuery(conversation_id: string, hold: Holding) {
  const params = { path: { conversation_id }, query: { hold } };
  return queryOptions({
    queryKey: ["conversation", conversation_id, "rerun check", hold],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/conversations/{conversation_id}/rerun-check", { params, signal })),
    // It reads every payload.
    staleTime: 60_000,
    refetchOnWindowFocus: false,
  });
}

export function editableQuery(conversation_id: string, event_id: string) {
  const request = { params: { path: { conversation_id, event_id } }, ...AS_TEXT };
  return queryOptions({
    queryKey: ["conversation", conversation_id, "editable", event_id],
    queryFn: ({ signal }) =>
      exactBodyOf<Editable>(
        api.GET("/api/v1/conversations/{conversation_id}/events/{event_id}/editable", { ...request, signal }),
      ),
    staleTime: Infinity,
    gcTime: 30_000,
    structuralSharing: false,
  });
}

export function runnersQuery(project_id: string) {
  const path = { project_id };
  return queryOptions({
    queryKey: ["project", project_id, "runners"],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        bodyOf(api.GET("/api/v1/projects/{project_id}/runners", { params: { path, query }, signal })),
      ),
    refetchInterval: POLL_MS.listed,
    // One that was online a while ago must not be offered.
    gcTime: 0,
  });
}

export function createExperiment(conversation_id: string, body: NewExperiment) {
  return bodyOf(api.POST(EXPERIMENTS, { params: { path: { conversation_id } }, body, ...EXACTLY }));
}

export function relabelExperiment(experiment_id: string, label: string) {
  const change = bodyOf(api.PATCH(EXPERIMENT, { params: { path: { experiment_id } }, body: { label } }));
  return changing(change, ["experiment", experiment_id]);
}

export function cancelExperiment(experiment_id: string) {
  const change = bodyOf(api.POST(`${EXPERIMENT}/cancel`, { params: { path: { experiment_id } } }));
  return changing(change, ["experiment", experiment_id]);
}

/** Someone else may have decided first, or the run may be over. The pauses, read again, then say so. */
export function decidePause({ id: pause_id, experiment_id }: Pause, body: Decision) {
  const request = { params: { path: { pause_id } }, body, ...EXACTLY };
  const decision = bodyOf(api.POST("/api/v1/pauses/{pause_id}/decision", request)).catch((error: unknown) => {
    if (!hasStatus(error, 409)) throw error;
  });
  return changing(decision, ["experiment", experiment_id]);
}
