import { useQuery } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { Link, Navigate, useLocation, useParams } from "react-router";
import { comparisonQuery } from "../../api/comparison";
import { conversationQuery } from "../../api/conversations";
import { may } from "../../api/roles";
import type { Conversation } from "../../api/types";
import { paths } from "../../paths";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { comparisonPath } from "./address";
import { CompareHeader } from "./CompareHeader";
import { ComparePanes } from "./ComparePanes";
import { Picker } from "./Picker";
import { Totals } from "./Totals";

export function ComparePage() {
  const { conversationId = "" } = useParams();
  const { search } = useLocation();
  const { project } = useProject();
  const { data: a, error, refetch } = useQuery(conversationQuery(conversationId));
  const otherId = new URLSearchParams(search).get("with");
  useTitle("Compare", project.name);

  if (error) return <RequestFailed error={error} what="Conversation" onRetry={refetch} />;
  if (!a) return <Loading />;
  if (a.project_id !== project.id) return <Navigate to={comparisonPath(a) + search} replace />;
  if (!may("read_payloads", project)) {
    const back = (
      <Link className="button" to={paths.replay(project.id, a.id)}>
        Back to the replay
      </Link>
    );
    return (
      <Placeholder Icon={Lock} title="Your role cannot compare" action={back}>
        Comparing reads the payloads of both conversations, and an analyst sees only timings.
      </Placeholder>
    );
  }
  return otherId ? <Compared key={otherId} a={a} otherId={otherId} /> : <Picker a={a} />;
}

function Compared({ a, otherId }: { a: Conversation; otherId: string }) {
  const other = useQuery(conversationQuery(otherId));
  const compared = useQuery(comparisonQuery(a.id, otherId));
  const [b, comparison] = [other.data, compared.data];
  const failed = [other, compared].find(({ error }) => error);

  if (failed?.error) {
    const what = failed === other ? "The other conversation" : "Comparison";
    const choose = (
      <Link className="button" to={comparisonPath(a)}>
        Choose another
      </Link>
    );
    return <RequestFailed error={failed.error} what={what} onRetry={failed.refetch} wayOut={choose} />;
  }
  if (!b) return <Loading />;
  return (
    <>
      <CompareHeader a={a} b={b} />
      {comparison ? (
        <>
          <Totals comparison={comparison} a={a} b={b} />
          <ComparePanes comparison={comparison} a={a} b={b} />
        </>
      ) : (
        <Loading />
      )}
    </>
  );
}
