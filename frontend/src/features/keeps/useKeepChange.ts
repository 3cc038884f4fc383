import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useProject } from "../shell/useProject";

/** A change to a conversation's pin or holds. It is pending until the page shows its effect. */
export function useKeepChange(conversationId: string, change: () => Promise<unknown>) {
  const { project } = useProject();
  const queryClient = useQueryClient();
  const affected = [
    ["conversation", conversationId, "summary"],
    ...["holds", "latest conversations", "shown conversations", "recording preview"].map((what) => [
      "project",
      project.id,
      what,
    ]),
  ];
  return useMutation({
    mutationFn: change,
    onSuccess: () => Promise.all(affected.map((queryKey) => queryClient.invalidateQueries({ queryKey }))),
  });
}
