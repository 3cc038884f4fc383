import { api, bodyOf } from "./client";
import { followingQuery, type Growing } from "./following";

function readFindings(conversation_id: string, signal: AbortSignal) {
  const params = { path: { conversation_id } };
  return bodyOf(api.GET("/api/v1/conversations/{conversation_id}/findings", { params, signal }));
}

export type Finding = Awaited<ReturnType<typeof readFindings>>["results"][number];

/** The server reads every payload for this, so a running conversation's are asked for sparingly. */
export function findingsQuery(conversation: Growing) {
  const read = (signal: AbortSignal) => readFindings(conversation.id, signal);
  return followingQuery(conversation, { name: "findings", everyMs: 5000, read });
}
