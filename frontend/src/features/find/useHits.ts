import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { findQuery } from "../../api/find";
import { may } from "../../api/roles";
import type { Conversation } from "../../api/types";
import { useRested } from "../../ui/useRested";
import type { Outline } from "../replay/outline";
import { useProject } from "../shell/useProject";
import { findInNames, hitsOf, isSameSearch } from "./hits";

const TYPING_MS = 250;

export type Finding = ReturnType<typeof useHits>;

/** For the text in the find field, once typing pauses. An analyst's is looked for in the steps' names alone. */
export function useHits(conversation: Conversation, outline: Outline, typed: string) {
  const readsPayloads = may("read_payloads", useProject().project);
  const wanted = typed.trim();
  const settled = useRested(wanted, TYPING_MS);
  const text = readsPayloads && wanted ? settled : wanted;

  const search = findQuery(conversation, text);
  const { data, error, refetch } = useQuery({
    ...search,
    enabled: readsPayloads && text !== "",
    // While a running conversation is searched again, the hits so far stay.
    placeholderData: (earlier, query) => (query && isSameSearch(query.queryKey, search.queryKey) ? earlier : undefined),
  });
  const all = useMemo(
    () => (text ? hitsOf(outline, readsPayloads ? (data ?? []) : findInNames(outline.steps, text)) : []),
    [outline, text, data, readsPayloads],
  );

  const [showsRepeats, setShowsRepeats] = useState(false);
  const fresh = useMemo(() => all.filter(({ is_repeat }) => !is_repeat), [all]);
  const hits = showsRepeats ? all : fresh;
  return {
    hits,
    steps: useMemo(() => new Set(hits.map(({ step }) => step)), [hits]),
    repeats: all.length - fresh.length,
    showsRepeats,
    setShowsRepeats,
    readsPayloads,
    isAsked: wanted !== "",
    isPending: readsPayloads && wanted !== "" && (text !== wanted || (!data && !error)),
    error,
    retry: refetch,
  };
}
