import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type AnnotationList, annotationsKey, notesQuery, scoresQuery } from "../../api/annotations";
import { may } from "../../api/roles";
import { useProject } from "../shell/useProject";

/** A conversation, or with `eventId` one step of it. */
export interface Target {
  conversationId: string;
  eventId: string | null;
}

export function useRights() {
  const { project } = useProject();
  return {
    mayRead: may("read_payloads", project),
    mayWrite: may("annotate", project),
    mayDelete: ({ is_own }: { is_own: boolean }) => may(is_own ? "annotate" : "moderate", project),
  };
}

export function useNotes(conversationId: string) {
  return useQuery({ ...notesQuery(conversationId), enabled: useRights().mayRead });
}

export function useScores(conversationId: string) {
  return useQuery({ ...scoresQuery(conversationId), enabled: useRights().mayRead });
}

/** It is pending until the list shows the change. `onDone` runs even if the reader has moved on by then. */
export function useChange<Input = void>(
  conversationId: string,
  list: AnnotationList,
  change: (input: Input) => Promise<unknown>,
  { onDone, mutationKey }: { onDone?: () => void; mutationKey?: string[] } = {},
) {
  const client = useQueryClient();
  const { project } = useProject();
  return useMutation({
    mutationKey,
    mutationFn: async (input: Input) => {
      await change(input);
      if (list !== "notes")
        void client.invalidateQueries({
          queryKey: ["project", project.id, "shown conversations"],
          refetchType: "none",
        });
      const queryKey = annotationsKey(conversationId, list);
      // A first load that is still under way may have been answered before the change.
      await client.cancelQueries({ queryKey });
      await client.invalidateQueries({ queryKey });
      onDone?.();
    },
  });
}
