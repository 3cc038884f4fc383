import type { ListedConversation, Snippet } from "../../../api/conversations";
import { paths } from "../../../paths";

const TERM = /[^\s"=]+=(?:"[^"]*"?|\S*)|"([^"]*)"?|([^\s"]+)/g;

const fold = (text: string) => text.normalize("NFKC").toLowerCase();

/** The words and phrases of a search, without its `key=value` terms. */
function plainTerms(q: string): string[] {
  return [...q.matchAll(TERM)].flatMap(([, phrase, word]) => phrase || word || []).map(fold);
}

/** What the replay should find: the match as it was recorded, since a search overlooks punctuation and spacing. */
export function textToFind({ parts }: Snippet, q: string): string | undefined {
  const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = plainTerms(q).map(letters);
  return parts.find(({ text, is_match }) => is_match && wanted.some((term) => term.includes(letters(fold(text)))))
    ?.text;
}

export function stepAddress(projectId: string, conversationId: string, eventId: string, find?: string): string {
  return paths.step(projectId, conversationId, eventId) + (find ? `#${new URLSearchParams({ find })}` : "");
}

/** Where a row leads: to its matching step, if it has one. */
export function rowAddress({ project_id, id, match }: ListedConversation, q: string): string {
  if (!match) return paths.replay(project_id, id);
  const snippet = match.snippets.find(({ event_id }) => event_id === match.event_id);
  return stepAddress(project_id, id, match.event_id, snippet && textToFind(snippet, q));
}
