import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { previewQuery } from "../../api/redaction";
import { plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Topic } from "../../ui/Page";
import { useRested } from "../../ui/useRested";
import { type Draft, inFormWords, rulesOf } from "./draft";
import styles from "./redaction.module.css";

const TYPING_PAUSE_MS = 350;

export function Preview({ projectId, draft }: { projectId: string; draft: Draft }) {
  const [text, setText] = useState("");
  const typed = useMemo(() => ({ rules: rulesOf(draft), text }), [draft, text]);
  const tried = useRested(typed, TYPING_PAUSE_MS);
  const { data, error, isFetching } = useQuery(previewQuery(projectId, tried.rules, tried.text));
  const counts = Object.entries(data?.counts ?? {});

  function summary() {
    if (!data) return "Trying the rules…";
    if (data.text !== null) return counts.length > 0 ? "In your text:" : "Nothing in your text matches.";
    if (data.spans === 0) return "This project has no spans to try the rules on yet.";
    return `${data.changed_spans || "None"} of the latest ${plural(data.spans, "span")} would change.`;
  }

  return (
    <Topic
      title="Preview"
      lead="The rules above, saved or not, on the latest spans or on your text. Nothing is stored."
    >
      <textarea
        className={`input ${styles.lines}`}
        aria-label="Text to try"
        rows={2}
        spellCheck={false}
        placeholder="Paste text or JSON to try"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {error ? (
        <Notice tone="danger" role="alert">
          {inFormWords(error.message, tried.rules)}
        </Notice>
      ) : (
        <div className={styles.result} aria-busy={isFetching}>
          <p role="status">
            {summary()}
            {counts.map(([rule, count]) => (
              <span key={rule} className="badge">
                {rule} × {count}
              </span>
            ))}
          </p>
          {data?.text && counts.length > 0 && <Marked text={data.text} />}
          {data && data.excerpts.length > 0 && (
            <table>
              <thead>
                <tr>
                  <th>Where</th>
                  <th>Before</th>
                  <th>After</th>
                </tr>
              </thead>
              <tbody>
                {data.excerpts.map(({ place, before, after }, row) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: a row has no state, and no id but its place
                  <tr key={row}>
                    <td>{place}</td>
                    <td>
                      <pre>{before}</pre>
                    </td>
                    <td>
                      <Marked text={after} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          )}
        </div>
      )}
    </Topic>
  );
}

function Marked({ text }: { text: string }) {
  const parts = text.split(/(\[redacted: [^\]]{1,40}\])/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts never move
  return <pre>{parts.map((part, place) => (place % 2 ? <mark key={place}>{part}</mark> : part))}</pre>;
}
