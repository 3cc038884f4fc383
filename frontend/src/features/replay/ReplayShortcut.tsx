import { useQuery } from "@tanstack/react-query";
import { Navigate, useLocation, useParams } from "react-router";
import { conversationQuery } from "../../api/conversations";
import { paths } from "../../paths";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";

/** For links from those who know a conversation's id but not its project's. */
export function ReplayShortcut() {
  const { conversationId = "" } = useParams();
  const { search, hash } = useLocation();
  const { data, error, refetch } = useQuery(conversationQuery(conversationId));
  useTitle("Replay");
  if (data) return <Navigate to={paths.replay(data.project_id, data.id) + search + hash} replace />;
  return error ? <RequestFailed error={error} what="Conversation" onRetry={refetch} /> : <Loading />;
}
