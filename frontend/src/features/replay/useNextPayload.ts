import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { eventQuery } from "../../api/conversations";
import { may } from "../../api/roles";
import type { Player } from "../player/usePlayer";
import { useProject } from "../shell/useProject";

/** Long enough for the step on show to be drawn first, and for fast playback to have moved on. */
const DELAY_MS = 120;

/** Fetches the payload that is most likely to be wanted next. */
export function useNextPayload(conversationId: string, { shownId, isPassing, moves }: Player): void {
  const client = useQueryClient();
  const { project } = useProject();
  const { isSuccess: isShown } = useQuery({ ...eventQuery(conversationId, shownId), enabled: false });
  const nextId = isShown && !isPassing && may("readPayloads", project) ? moves.next?.id : undefined;
  useEffect(() => {
    if (!nextId) return;
    const timer = setTimeout(() => client.prefetchQuery(eventQuery(conversationId, nextId)), DELAY_MS);
    return () => clearTimeout(timer);
  }, [client, conversationId, nextId]);
}
