import { api, bodyOf } from "../../api/client";
import { type Cursor, LARGEST_PAGE, nextCursor } from "../../api/paging";
import type { ConversationQuery, Project } from "../../api/types";
import { formatCount } from "../../ui/format";
import { type Filters, searchBody } from "../conversations/filters";
import { EraseDialog } from "./EraseDialog";
import { MAX_IDS } from "./wording";

interface Props {
  project: Project;
  filters: Filters;
  onClose: () => void;
}

export function EraseSearchDialog({ project, filters, onClose }: Props) {
  return (
    <EraseDialog
      project={project}
      title="Erase every conversation that the filters match?"
      subject={async (signal) => ({
        conversation_ids: await matchingIds(project.id, searchBody(filters, Date.now()), signal),
      })}
      onClose={onClose}
    />
  );
}

async function matchingIds(project_id: string, body: ConversationQuery, signal: AbortSignal): Promise<string[]> {
  const ids = new Set<string>();
  let cursor: Cursor;
  do {
    const params = { path: { project_id }, query: { cursor, limit: LARGEST_PAGE } };
    const page = await bodyOf(api.POST("/api/v1/projects/{project_id}/conversations/search", { params, body, signal }));
    for (const { id } of page.results) ids.add(id);
    if (ids.size > MAX_IDS) {
      throw new Error(
        `Over ${formatCount(MAX_IDS)} conversations match, the most for one erasure. Narrow the filters.`,
      );
    }
    cursor = nextCursor(page);
  } while (cursor !== undefined);
  if (ids.size === 0) throw new Error("No conversations match.");
  return [...ids];
}
