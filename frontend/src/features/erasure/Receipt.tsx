import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type Erasure, receiptFile } from "../../api/erasures";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Figures } from "../../ui/Figures";
import { formatExactTime } from "../../ui/format";
import { Topic } from "../../ui/Page";
import { saveFile } from "../../ui/saveFile";
import styles from "./erasure.module.css";
import { inWords } from "./wording";

interface Signed {
  issued_at: string;
  completed_at: string | null;
  counts: Record<string, number>;
  not_reached: string[];
}

export function Receipt({ erasure }: { erasure: Erasure }) {
  const { issued_at, completed_at, counts, not_reached } = erasure.receipt as unknown as Signed;
  const save = useMutation({
    mutationFn: async () => saveFile(await receiptFile(erasure.id), `erasure-${erasure.id}.json`),
  });
  return (
    <>
      <Topic title={completed_at ? "Receipt" : "Interim receipt"} lead={`Signed ${formatExactTime(issued_at)}.`}>
        <div className={styles.card}>
          <Figures values={inWords(counts)} />
        </div>
        <div className={styles.offer}>
          <p>
            Check the file with <code>playhead admin verify-receipt</code>.
          </p>
          <button type="button" className="button primary" onClick={() => save.mutate()}>
            <Download /> Download the receipt
          </button>
        </div>
        <ErrorNotice error={save.error} outcome="Nothing was saved." />
      </Topic>
      <Topic title="What an erasure cannot reach">
        <ul className="points">
          {not_reached.map((what) => (
            <li key={what}>{what}</li>
          ))}
        </ul>
      </Topic>
    </>
  );
}
