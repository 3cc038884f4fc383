import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { findingsQuery } from "../../../api/findings";
import { may } from "../../../api/roles";
import type { Conversation } from "../../../api/types";
import { useProject } from "../../shell/useProject";

const SETTLE_MS = 1000;

/** For where nobody has asked for them: the request waits until the page has opened, so as not to compete with it. */
export function useFindingsWhenSettled(conversation: Conversation) {
  const { project } = useProject();
  const [settledId, setSettledId] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettledId(conversation.id), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [conversation.id]);
  const enabled = settledId === conversation.id && may("read_payloads", project);
  return useQuery({ ...findingsQuery(conversation), enabled }).data;
}
