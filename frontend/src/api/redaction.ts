import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import type { Schemas } from "./types";

export type Rules = Required<Schemas["RedactionRules"]>;

const RULES = "/api/v1/projects/{project_id}/redaction";

export function rulesQuery(project_id: string) {
  return queryOptions({
    queryKey: ["project", project_id, "redaction"],
    queryFn: async ({ signal }) =>
      (await bodyOf(api.GET(RULES, { params: { path: { project_id } }, signal }))) as Rules,
  });
}

export async function saveRules(project_id: string, body: Rules) {
  return (await bodyOf(api.PUT(RULES, { params: { path: { project_id } }, body }))) as Rules;
}

/** Without text, the rules are tried on the project's latest spans. */
export function previewQuery(project_id: string, rules: Rules, text: string) {
  const body = text === "" ? { rules } : { rules, text };
  return queryOptions({
    queryKey: ["project", project_id, "redaction preview", body],
    queryFn: ({ signal }) => bodyOf(api.POST(`${RULES}/preview`, { params: { path: { project_id } }, body, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
