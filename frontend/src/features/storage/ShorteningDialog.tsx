import { useQuery } from "@tanstack/react-query";
import { useId } from "react";
import type { RetentionPreview } from "../../api/storage";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Figures } from "../../ui/Figures";
import { formatBytes } from "../../ui/format";
import { Loading } from "../../ui/Placeholder";
import { remarksOn } from "./wording";

export interface Shortening {
  changes: string[];
  preview: (signal: AbortSignal) => Promise<RetentionPreview>;
}

interface Props extends Shortening {
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
}

export function ShorteningDialog({ changes, preview, onConfirm, onClose }: Props) {
  const { data, error, isPending } = useQuery({
    queryKey: ["retention preview", useId()],
    queryFn: ({ signal }) => preview(signal),
    staleTime: Infinity,
    gcTime: 0,
  });
  const deletes = data !== undefined && data.turns + data.metric_days > 0;
  return (
    <ConfirmDialog
      title="Shorten retention?"
      action={deletes ? "Shorten and delete" : "Shorten"}
      typed={deletes ? "delete" : undefined}
      onConfirm={data && onConfirm}
      onClose={onClose}
    >
      <p>{changes.join(" ")}</p>
      {isPending && <Loading />}
      <ErrorNotice error={error} outcome="What would go could not be worked out." />
      {data && (
        <>
          <strong>
            {deletes ? "This is deleted shortly after you save, and cannot be brought back:" : "Nothing goes now."}
          </strong>
          <Outcome preview={data} />
        </>
      )}
    </ConfirmDialog>
  );
}

function Outcome({ preview }: { preview: RetentionPreview }) {
  const { conversations, turns, events, stored_bytes } = preview;
  const remarks = remarksOn(preview);
  // Hot payloads are not measured, and "0 bytes" would read as if nothing went.
  const size = stored_bytes > 0 && { Payloads: formatBytes(stored_bytes) };
  return (
    <>
      {turns > 0 && <Figures values={{ Conversations: conversations, Turns: turns, Steps: events, ...size }} />}
      {remarks.length > 0 && (
        <ul className="points">
          {remarks.map((remark) => (
            <li key={remark}>{remark}</li>
          ))}
        </ul>
      )}
    </>
  );
}
