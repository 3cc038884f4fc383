import { Link, useParams } from "react-router";
import { hasStatus, isServerAway } from "../../api/errors";
import { paths } from "../../paths";
import { Notice } from "../../ui/Notice";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { BranchingProvider } from "../experiments/BranchingProvider";
import { useProject } from "../shell/useProject";
import { ConversationHeader } from "./ConversationHeader";
import { Replay } from "./Replay";
import { ReplayShortcut } from "./ReplayShortcut";
import { useRecording } from "./useRecording";

export function ReplayPage() {
  const { conversationId = "" } = useParams();
  const { project } = useProject();
  const { conversation, turns, outline, isComplete, error, retry } = useRecording(conversationId);
  useTitle("Replay", project.name);

  // What has been erased, or is no longer allowed, must leave the screen although it is still in the cache.
  if (error && (!conversation || !outline || hasStatus(error, 403, 404))) {
    const list = (
      <Link className="button" to={paths.conversations(project.id)}>
        Go to conversations
      </Link>
    );
    return <RequestFailed error={error} what="Conversation" onRetry={retry} wayOut={list} />;
  }
  if (!conversation || !outline) return <Loading />;
  // Under another project's address, it would be shown with the wrong role and demo label.
  if (conversation.project_id !== project.id) return <ReplayShortcut />;

  return (
    <BranchingProvider conversation={conversation} outline={outline}>
      <ConversationHeader conversation={conversation} outline={outline} />
      {error && !isServerAway(error) && (
        <Notice banner tone="danger" role="alert">
          Some steps may be missing here. {error.message}
        </Notice>
      )}
      <Replay conversation={conversation} turns={turns} outline={outline} isComplete={isComplete} />
    </BranchingProvider>
  );
}
