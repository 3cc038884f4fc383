import { api, bodyOf } from "./client";

const PIN = "/api/v1/conversations/{conversation_id}/pin";

export function setPinned(conversation_id: string, isPinned: boolean) {
  const request = { params: { path: { conversation_id } } };
  return bodyOf(isPinned ? api.PUT(PIN, request) : api.DELETE(PIN, request));
}
