import { useMutation } from "@tanstack/react-query";
import { Download, X } from "lucide-react";
import { conversationsCsv } from "../../api/conversations";
import { Notice } from "../../ui/Notice";
import { saveFile } from "../../ui/saveFile";
import styles from "./ConversationsPage.module.css";
import { whyCut } from "./csvCut";
import { type Filters, searchBody } from "./filters";

export function CsvButton({ projectId, filters }: { projectId: string; filters: Filters }) {
  const {
    mutate,
    reset,
    isPending,
    error,
    data: cut,
  } = useMutation({
    mutationFn: async () => {
      const file = await conversationsCsv(projectId, searchBody(filters, Date.now()));
      saveFile(file, "conversations.csv");
      return whyCut(file);
    },
  });
  return (
    <>
      <button
        type="button"
        className="button"
        title="Save all that the filters match"
        aria-disabled={isPending}
        onClick={() => isPending || mutate()}
      >
        <Download className="faint" /> {isPending ? "Exporting…" : "Export CSV"}
      </button>
      {(error || cut) && (
        <div className={styles.outcome}>
          <Notice tone={error ? "danger" : "warning"} role="alert">
            {error ? `Nothing was saved. ${error.message}` : `The file is incomplete: ${cut}`}
          </Notice>
          <button type="button" className="button square quiet" aria-label="Dismiss" onClick={reset}>
            <X />
          </button>
        </div>
      )}
    </>
  );
}
