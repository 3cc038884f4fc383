import { api, bodyOf } from "./client";

export const FILE_ENDINGS = {
  markdown: "md",
  text: "txt",
  json: "json",
  bundle: "playhead",
  otlp: "otlp.pb",
  "otlp-logs": "otlp-logs.pb",
};

export type ExportFormat = keyof typeof FILE_ENDINGS;

export async function exportConversation(conversation_id: string, format: ExportFormat): Promise<Blob> {
  const params = { path: { conversation_id }, query: { format } };
  const file = await bodyOf(api.GET("/api/v1/conversations/{conversation_id}/export", { params, parseAs: "blob" }));
  if (!file?.size) throw new Error("This conversation has none.");
  return file;
}
