import type { ReactNode } from "react";
import type { Pair } from "../../api/comparison";
import type { EventDetail } from "../../api/types";
import { ValueDiff } from "../../ui/diff/ValueDiff";
import { isSame } from "../../ui/diff/valueChanges";
import { Clamp } from "../../ui/payload/Clamp";
import { without } from "../../ui/payload/json";
import { Value } from "../../ui/payload/Value";
import { MessagesDiff } from "./MessagesDiff";
import styles from "./PairPanel.module.css";
import { parametersOf } from "./parameters";

interface Props {
  pair: Pair;
  /** For a step that only one side has, both are that step. */
  before: EventDetail;
  after: EventDetail;
}

export function PayloadDiffs({ pair, before, after }: Props) {
  const isTool = before.kind === "tool.call";
  const isAlone = !pair.a || !pair.b;

  const value = (title: string, read: (event: EventDetail) => unknown, mayDiffer = true) => {
    const [old, now] = [read(before), read(after)];
    if (old == null && now == null) return null;
    const isEqual = isSame(old, now);
    const note = isEqual ? "Same in both" : mayDiffer ? undefined : "Differs only in what changes on every run";
    return (
      <Topic key={title} title={title} note={isAlone ? undefined : note}>
        {isEqual ? (
          <Clamp>
            <Value value={now} />
          </Clamp>
        ) : (
          <ValueDiff before={old ?? null} after={now ?? null} />
        )}
      </Topic>
    );
  };
  const messages = (title: string, field: "input_messages" | "output_messages") =>
    (before[field]?.length || after[field]?.length) && (
      <Topic key={title} title={title}>
        <MessagesDiff before={before[field] ?? []} after={after[field] ?? []} />
      </Topic>
    );

  const [inputDiffers, outputDiffers] = ["input", "output"].map((part) => pair.differences.includes(part));
  const hasDocuments = before.documents?.length || after.documents?.length;
  const topics = [
    value("Error", ({ error }) => error && without(error, "stacktrace")),
    pair.differences.includes("model") && value("Model", ({ model }) => model),
    messages("Input messages", "input_messages") ||
      value(isTool ? "Arguments" : "Input", ({ input }) => input, inputDiffers),
    messages("Output messages", "output_messages") ||
      (hasDocuments
        ? value("Documents", ({ documents }) => documents)
        : value(isTool ? "Result" : "Output", ({ output }) => output, outputDiffers)),
    before.kind === "llm.call" && value("Parameters", parametersOf, inputDiffers),
  ].filter(Boolean);

  return (
    <>
      {pair.change === "changed" && (
        <p className={styles.legend}>
          <del>Only in A</del> <ins>Only in B</ins>
        </p>
      )}
      {topics.length > 0 ? topics : <p className="faint">No input or output was recorded for this step.</p>}
    </>
  );
}

function Topic({ title, note, children }: { title: string; note?: string; children: ReactNode }) {
  return (
    <section className={styles.topic} aria-label={title}>
      <header>
        <h3>{title}</h3>
        {note}
      </header>
      <div>{children}</div>
    </section>
  );
}
