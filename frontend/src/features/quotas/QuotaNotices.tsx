import { useQuery } from "@tanstack/react-query";
import { Link, useMatch } from "react-router";
import { quotaWarningsQuery } from "../../api/quotas";
import { paths } from "../../paths";
import { Notice } from "../../ui/Notice";
import { warningsOf } from "./warnings";

/** Across the top of each of a project's pages. */
export function QuotaNotices({ projectId }: { projectId: string }) {
  const { data } = useQuery(quotaWarningsQuery(projectId));
  const isOnIngest = useMatch(paths.ingest(projectId)) !== null;
  return (data ? warningsOf(data) : []).map(({ code, tone, headline, advice }) => (
    <Notice key={code} banner tone={tone}>
      <strong>{headline}</strong> {advice}{" "}
      {!isOnIngest && code !== "api_rate" && code !== "nearly_full" && (
        <Link className="link" to={paths.ingest(projectId)}>
          See refusals
        </Link>
      )}
    </Notice>
  ));
}
