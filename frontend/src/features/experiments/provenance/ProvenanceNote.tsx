import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { eventQuery } from "../../../api/conversations";
import { may } from "../../../api/roles";
import type { Conversation, Event } from "../../../api/types";
import { paths } from "../../../paths";
import { Notice } from "../../../ui/Notice";
import { useProject } from "../../shell/useProject";
import { originOf } from "./origin";

export function ProvenanceNote({ conversation, event }: { conversation: Conversation; event: Event }) {
  const { project } = useProject();
  const { data } = useQuery({ ...eventQuery(conversation.id, event.id), enabled: may("read_payloads", project) });
  const origin = data && originOf(data);
  const parentId = conversation.branch?.parent_id;
  if (!origin?.words) return null;
  return (
    <Notice tone="neutral">
      {origin.words}{" "}
      {origin.source && parentId && (
        <Link className="link" to={paths.step(project.id, parentId, origin.source)}>
          See the step in the parent
        </Link>
      )}
    </Notice>
  );
}
