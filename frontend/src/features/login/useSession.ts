import { useQuery } from "@tanstack/react-query";
import { type SessionState, sessionQuery } from "../../api/session";

/** As LoginGate last read it. Mounting does not ask again. */
export function useSession(): SessionState | undefined {
  return useQuery({ ...sessionQuery, refetchOnMount: false }).data;
}
