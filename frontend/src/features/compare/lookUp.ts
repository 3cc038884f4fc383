import { api, bodyOf } from "../../api/client";
import { searchConversations } from "../../api/conversations";
import { hasStatus } from "../../api/errors";
import type { Conversation } from "../../api/types";

const OWN_ID = /(?:^|\/conversations\/)([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:$|[/?#])/i;
const TRACE_ID = /^[\da-f]{32}$/i;

/** By a link, Playhead's id, the sender's id or a trace id. The sender's is tried first: it may look like any of them. */
export async function lookUp(projectId: string, text: string, signal: AbortSignal): Promise<Conversation | null> {
  const [named] = (await searchConversations(projectId, { external_id: text }, signal)).results;
  if (named) return named;
  if (TRACE_ID.test(text)) {
    return (await searchConversations(projectId, { trace_id: text.toLowerCase() }, signal)).results[0] ?? null;
  }
  const conversation_id = OWN_ID.exec(text)?.[1]?.toLowerCase();
  if (!conversation_id) return null;
  try {
    const params = { path: { conversation_id } };
    return await bodyOf(api.GET("/api/v1/conversations/{conversation_id}", { params, signal }));
  } catch (error) {
    if (hasStatus(error, 404)) return null;
    throw error;
  }
}
