import { useState } from "react";
import { api, bodyOf } from "../../api/client";
import { type Cursor, LARGEST_PAGE, nextCursor } from "../../api/paging";
import type { ConversationQuery, Project } from "../../api/types";
import { formatCount } from "../../ui/format";
import { type Filters, searchBody } from "../conversations/filters";
import { Unsearched } from "../conversations/search/Unsearched";
import type { PageOfSearch } from "../conversations/search/unsearchedWords";
import { EraseDialog } from "./EraseDialog";
import { MAX_IDS } from "./wording";

interface Props {
  project: Project;
  filters: Filters;
  onClose: () => void;
}

export function EraseSearchDialog({ project, filters, onClose }: Props) {
  const [searched, setSearched] = useState<PageOfSearch[]>([]);

  async function subject(signal: AbortSignal) {
    const { ids, pages } = await searchAll(project.id, searchBody(filters, Date.now()), signal);
    setSearched(pages);
    if (ids.length === 0) throw new Error("No conversations were found.");
    return { conversation_ids: ids };
  }

  return (
    <EraseDialog
      project={project}
      title="Erase every conversation that the filters match?"
      subject={subject}
      onClose={onClose}
    >
      <Unsearched pages={searched}>Those will not be erased. Search again once they can be read.</Unsearched>
    </EraseDialog>
  );
}

async function searchAll(project_id: string, body: ConversationQuery, signal: AbortSignal) {
  const ids = new Set<string>();
  const pages: PageOfSearch[] = [];
  let cursor: Cursor;
  do {
    const params = { path: { project_id }, query: { cursor, limit: LARGEST_PAGE } };
    const page = await bodyOf(api.POST("/api/v1/projects/{project_id}/conversations/search", { params, body, signal }));
    for (const { id } of page.results) ids.add(id);
    pages.push({ unsearched: page.unsearched });
    if (ids.size > MAX_IDS) {
      throw new Error(
        `Over ${formatCount(MAX_IDS)} conversations match, the most for one erasure. Narrow the filters.`,
      );
    }
    cursor = nextCursor(page);
  } while (cursor !== undefined);
  return { ids: [...ids], pages };
}
