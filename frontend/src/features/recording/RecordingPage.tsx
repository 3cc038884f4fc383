import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { holdsQuery } from "../../api/holds";
import { recordingPolicyQuery } from "../../api/recordingPolicy";
import { may } from "../../api/roles";
import { paths } from "../../paths";
import { Notice } from "../../ui/Notice";
import { Page, Topic } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { filtersAddress } from "../conversations/filters";
import { HoldList } from "../keeps/HoldList";
import { useProject } from "../shell/useProject";
import { PolicyForm } from "./PolicyForm";

export function RecordingPage() {
  const { project } = useProject();
  const isAdmin = may("manage_project", project);
  const { data: policy, error, refetch } = useQuery(recordingPolicyQuery(project.id));
  const pinned = { pathname: paths.conversations(project.id), ...filtersAddress({ range: "all", is_pinned: true }) };
  useTitle("Recording and holds", project.name);
  return (
    <Page
      title="Recording and holds"
      lead="Which conversations keep their payloads, and which are kept past retention."
    >
      {!isAdmin && <Notice tone="neutral">Only an admin of {project.tenant.name} can change these.</Notice>}
      <Topic
        title="Selective recording"
        lead="Keep full payloads only for conversations with an error, bad feedback, a pin or a legal hold, or in a sampled share. The rest keep their timings, and metrics count everything."
      >
        {policy && <PolicyForm key={project.id} policy={policy} />}
        {!policy && (error ? <RequestFailed error={error} what="The policy" onRetry={refetch} /> : <Loading />)}
      </Topic>
      <Topic title="Pins" lead="A pinned conversation is kept past retention, though not from erasure.">
        <p>
          <Link className="link" to={pinned}>
            See the pinned conversations
          </Link>
        </p>
      </Topic>
      {isAdmin && (
        <Topic title="Legal holds" lead="A held conversation is kept from both retention and erasure.">
          <ProjectHolds projectId={project.id} />
        </Topic>
      )}
    </Page>
  );
}

function ProjectHolds({ projectId }: { projectId: string }) {
  const { data: holds, error, refetch } = useQuery(holdsQuery(projectId));
  if (!holds) return error ? <RequestFailed error={error} what="Legal holds" onRetry={refetch} /> : <Loading />;
  if (holds.length === 0) return <p className="faint">There are none. Place one from a conversation’s header.</p>;
  return <HoldList holds={holds} namesConversations />;
}
