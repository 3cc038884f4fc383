import { useMutation } from "@tanstack/react-query";
import { type ExportFormat, exportConversation } from "../../api/conversations";
import { Notice } from "../../ui/Notice";
import { saveFile } from "../../ui/saveFile";

const CHOICES: [ExportFormat, string][] = [
  ["otlp", "Spans"],
  ["otlp-logs", "Log records"],
];

/** Fetched rather than linked, so that a refusal is shown in words and not as a failed download. */
export function ExportMenu({ conversationId, onDone }: { conversationId: string; onDone: () => void }) {
  const download = useMutation({
    mutationFn: async (format: ExportFormat) => {
      const file = await exportConversation(conversationId, format);
      if (!file?.size) throw new Error("This conversation has none.");
      saveFile(file, `${conversationId}.${format}.pb`);
    },
  });
  return (
    <>
      <h2 className="menu-heading">Download as OTLP, exactly as sent</h2>
      {CHOICES.map(([format, name]) => (
        <button
          key={format}
          type="button"
          className="menu-item"
          onClick={() => download.isPending || download.mutate(format, { onSuccess: onDone })}
        >
          {name}
          {download.isPending && download.variables === format && <span className="faint">Preparing…</span>}
        </button>
      ))}
      {download.error && (
        <Notice tone="warning" role="alert">
          {download.error.message}
        </Notice>
      )}
    </>
  );
}
