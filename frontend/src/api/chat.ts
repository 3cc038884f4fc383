import { api, bodyOf } from "./client";
import { followingQuery, type Growing } from "./following";
import { everyPage } from "./paging";

function readChat(conversation_id: string, signal: AbortSignal) {
  const path = { conversation_id };
  return everyPage((query) =>
    bodyOf(api.GET("/api/v1/conversations/{conversation_id}/chat", { params: { path, query }, signal })),
  );
}

export type ChatTurn = Awaited<ReturnType<typeof readChat>>[number];

export function chatQuery(conversation: Growing) {
  return followingQuery(conversation, {
    name: "chat",
    everyMs: 500,
    read: (signal) => readChat(conversation.id, signal),
  });
}
