import { useDeferredValue, useMemo } from "react";
import { useRested } from "../../../ui/useRested";
import type { ViewProps } from "../ViewProps";
import { excerptOf, pagerOf } from "./excerpt";
import { buildGraph, nearestShown } from "./graph";
import { layOut } from "./layout";
import { findOperations } from "./operations";
import { shapeOf } from "./shape";

/** A large tangle takes dagre half a second, which must not be spent on each page that a scrub passes. */
const REST_MS = 200;

/** Each stage is kept until what it depends on changes, so that moving the playhead mostly computes nothing. */
export function useGraph({ outline: { steps }, current, hiddenKinds }: ViewProps, isTurnOnly: boolean) {
  const operations = useMemo(() => findOperations(steps), [steps]);
  const turnId = useDeferredValue(isTurnOnly ? current?.turn.id : undefined);
  const graph = useMemo(
    () => buildGraph(turnId ? steps.filter(({ turn }) => turn.id === turnId) : steps, operations, hiddenKinds),
    [steps, turnId, operations, hiddenKinds],
  );
  const pageOf = useMemo(() => pagerOf(graph), [graph]);
  const lit = current && nearestShown(current, steps, graph);
  const litNode = lit && graph.nodeOf.get(lit);
  const page = useRested(pageOf(lit), REST_MS);
  const excerpt = useMemo(() => excerptOf(graph, page), [graph, page]);
  const shape = useMemo(() => JSON.stringify(shapeOf(excerpt)), [excerpt]);
  const layout = useMemo(() => layOut(JSON.parse(shape)), [shape]);
  return { graph, excerpt, layout, lit, litNode };
}
