import { useQuery } from "@tanstack/react-query";
import { type Storage, storageQuery } from "../../api/storage";
import { Ago } from "../../ui/Ago";
import { plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Topic } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { Tiers } from "./Tiers";

export function Usage({ projectId }: { projectId: string }) {
  const { data: storage, error, refetch } = useQuery(storageQuery(projectId));
  return (
    <Topic title="Storage used" lead="By this project's payloads, compressed and encrypted. The index is not counted.">
      {storage && <Report storage={storage} />}
      {storage && error && <Notice tone="warning">This may be out of date. {error.message}</Notice>}
      {!storage && (error ? <RequestFailed error={error} what="Storage" onRetry={refetch} /> : <Loading />)}
    </Topic>
  );
}

function Report({ storage }: { storage: Storage }) {
  const { problem, object_store, oldest_received_at, awaiting_upload, awaiting_deletion } = storage;
  return (
    <>
      {problem && (
        <Notice tone="danger" role="alert">
          <strong>Cold storage has a problem.</strong> {problem} Playhead keeps trying, and what is due to move there
          stays in the database meanwhile.
        </Notice>
      )}
      {object_store === null && (
        <Notice tone="info">
          This server has no object store, so everything stays in the database. Its operator can name a bucket with{" "}
          <code>PLAYHEAD_S3_BUCKET</code>.
        </Notice>
      )}
      <Tiers storage={storage} />
      <p className="faint">
        {oldest_received_at ? (
          <>
            Oldest turn received: <Ago time={oldest_received_at} />.
          </>
        ) : (
          "Nothing is stored."
        )}
        {awaiting_upload > 0 && ` ${plural(awaiting_upload, "segment is", "segments are")} waiting to go cold.`}
        {awaiting_deletion > 0 &&
          ` ${plural(awaiting_deletion, "object is", "objects are")} already unreadable, and waiting to be deleted.`}
      </p>
    </>
  );
}
