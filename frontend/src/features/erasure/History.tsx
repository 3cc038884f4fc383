import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { historyQuery } from "../../api/erasures";
import { itemsOf } from "../../api/paging";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { Ago } from "../../ui/Ago";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import styles from "./erasure.module.css";
import { STATUSES, subjectOf } from "./wording";

export function History({ project }: { project: Project }) {
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery(historyQuery(project.tenant.id));
  if (!data) return error ? <RequestFailed error={error} what="Erasures" onRetry={refetch} /> : <Loading />;
  const erasures = itemsOf(data.pages);
  if (erasures.length === 0) return <p className="faint">Nothing has been erased yet.</p>;
  return (
    <>
      <table className={styles.history}>
        <thead>
          <tr>
            <th>Erasure of</th>
            <th>Status</th>
            <th>Requested by</th>
            <th>When</th>
          </tr>
        </thead>
        <tbody>
          {erasures.map((erasure) => (
            <tr key={erasure.id}>
              <td>
                <Link className="link" to={paths.erasure(erasure.id)} state={{ from: project.id }}>
                  {subjectOf(erasure)}
                </Link>
              </td>
              <td>
                <span className="badge" data-tone={STATUSES[erasure.status].tone}>
                  {STATUSES[erasure.status].label}
                </span>
              </td>
              <td>{erasure.requester}</td>
              <td>
                <Ago time={erasure.requested_at} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {hasNextPage && (
        <button type="button" className="button" onClick={() => fetchNextPage()}>
          Show older
        </button>
      )}
    </>
  );
}
