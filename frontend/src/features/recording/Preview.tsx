import { useQuery } from "@tanstack/react-query";
import { recordingPreviewQuery } from "../../api/recordingPolicy";
import { formatCount, plural } from "../../ui/format";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import styles from "./RecordingPage.module.css";

export function Preview({ projectId, share }: { projectId: string; share: number }) {
  const { data, error, refetch } = useQuery(recordingPreviewQuery(projectId, share));
  if (!data) return error ? <RequestFailed error={error} what="The preview" onRetry={refetch} /> : <Loading />;
  const { conversations, kept } = data;
  if (conversations === 0) return <p className="faint">There are no conversations to preview this on yet.</p>;
  const counts = {
    "With an error": data.with_error,
    "Bad feedback": data.with_bad_feedback,
    "Pinned or held": data.pinned_or_held,
    Sampled: data.sampled,
    "Timings only": conversations - kept,
  };
  return (
    <section className={styles.preview} aria-label="Preview">
      <p role="status">
        Of conversations like the latest {formatCount(conversations)},{" "}
        <strong>{Math.round((100 * kept) / conversations)}% would keep their payloads</strong>.
      </p>
      <div className={styles.bar} title={`${plural(kept, "conversation")} kept in full`}>
        <div style={{ width: `${(100 * kept) / conversations}%` }} />
      </div>
      <dl>
        {Object.entries(counts).map(([name, count]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="numerals">{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
