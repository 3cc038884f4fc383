import { useMutation, useQueryClient } from "@tanstack/react-query";
import { alertsKey } from "../../api/alerts";
import { useProject } from "../shell/useProject";

/** A change to rules or destinations. It is pending until the page shows its effect. */
export function useChange<Result>(change: () => Promise<Result>) {
  const queryKey = alertsKey(useProject().project.id);
  const queryClient = useQueryClient();
  return useMutation({ mutationFn: change, onSuccess: () => queryClient.invalidateQueries({ queryKey }) });
}
