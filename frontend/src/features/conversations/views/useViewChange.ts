import { useMutation, useQueryClient } from "@tanstack/react-query";
import { savedViewsQuery } from "../../../api/savedViews";
import { useProject } from "../../shell/useProject";

/** A change to the project's saved views. It is over once they have been read again. */
export function useViewChange<Given>(change: (given: Given) => Promise<unknown>) {
  const client = useQueryClient();
  const { queryKey } = savedViewsQuery(useProject().project.id);
  return useMutation({
    mutationFn: change,
    async onSuccess() {
      // A first reading that is still under way would be waited for, and it may be from before the change.
      await client.cancelQueries({ queryKey });
      await client.invalidateQueries({ queryKey });
    },
  });
}
