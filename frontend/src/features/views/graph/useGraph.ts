import { useDeferredValue, useEffect, useMemo, useState } from "react";
import type { ViewProps } from "../ViewProps";
import { excerptOf, pagerOf } from "./excerpt";
import { buildGraph, nearestShown } from "./graph";
import { layOut } from "./layout";
import { findOperations } from "./operations";
import { shapeOf } from "./shape";

const REST_MS = 200;

/** A large tangle takes dagre half a second, which must not be spent on each page that a scrub passes. */
function useRested(page: number): number {
  const [rested, setRested] = useState(page);
  useEffect(() => {
    const timer = setTimeout(() => setRested(page), REST_MS);
    return () => clearTimeout(timer);
  }, [page]);
  return rested;
}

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
  const page = useRested(pageOf(lit));
  const excerpt = useMemo(() => excerptOf(graph, page), [graph, page]);
  const shape = useMemo(() => JSON.stringify(shapeOf(excerpt)), [excerpt]);
  const layout = useMemo(() => layOut(JSON.parse(shape)), [shape]);
  return { graph, excerpt, layout, lit, litNode };
}
