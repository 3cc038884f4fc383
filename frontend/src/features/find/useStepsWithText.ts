import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { findQuery } from "../../api/find";
import { may } from "../../api/roles";
import type { Conversation } from "../../api/types";
import type { Outline } from "../replay/outline";
import { useProject } from "../shell/useProject";
import { type Found, findInNames, hitsOf } from "./hits";

function combine(results: UseQueryResult<Found[]>[]) {
  return {
    answers: results.map(({ data }) => data),
    isPending: results.some(({ isLoading }) => isLoading),
    error: results.find(({ error }) => error)?.error ?? null,
  };
}

/** For each text, the steps that have it other than in resent history. */
export function useStepsWithText(conversation: Conversation, outline: Outline, texts: string[]) {
  const enabled = may("read_payloads", useProject().project);
  const queries = texts.map((text) => ({ ...findQuery(conversation, text), enabled }));
  const { answers, isPending, error } = useQueries({ queries, combine });
  const stepsWithText = useMemo(() => {
    const entries = texts.map((text, at) => {
      const hits = hitsOf(outline, enabled ? (answers[at] ?? []) : findInNames(outline.steps, text));
      return [text, new Set(hits.filter(({ is_repeat }) => !is_repeat).map(({ step }) => step))] as const;
    });
    return new Map(entries);
  }, [outline, texts, answers, enabled]);
  return { stepsWithText, isPending, error };
}
