import { useId } from "react";
import { formatCount } from "../../../ui/format";
import type { Step } from "../../replay/outline";
import styles from "./Graph.module.css";
import type { GraphEdge } from "./graph";
import type { Layout } from "./layout";

const TENSES = ["future", "past", "now"] as const;

interface Props {
  edges: GraphEdge[];
  layout: Layout;
  lit: Step | undefined;
}

export function Edges({ edges, layout, lit }: Props) {
  const id = useId();

  function tenseOfEdge({ steps, firstIndex }: GraphEdge): (typeof TENSES)[number] {
    if (lit && steps.has(lit)) return "now";
    return lit && firstIndex > lit.index ? "future" : "past";
  }

  // Where edges share a trunk, the one just taken must lie on top.
  const drawn = edges
    .map((edge, at) => ({ edge, route: layout.edges[at], tense: tenseOfEdge(edge) }))
    .sort((a, b) => TENSES.indexOf(a.tense) - TENSES.indexOf(b.tense));

  return (
    <svg className={styles.edges} width={layout.width} height={layout.height} aria-hidden>
      {TENSES.map((tense) => (
        <marker
          key={tense}
          id={id + tense}
          data-tense={tense}
          markerUnits="userSpaceOnUse"
          markerWidth={7}
          markerHeight={7}
          refX={6.5}
          refY={3.5}
          orient="auto"
        >
          <polygon points="0,0 7,3.5 0,7" />
        </marker>
      ))}
      {layout.groups.map(({ left, top, width, height }) => (
        <rect key={`${left} ${top}`} className={styles.group} x={left} y={top} width={width} height={height} rx={12} />
      ))}
      {drawn.map(({ edge, route, tense }) => (
        <g key={edge.from.key + edge.to.key} data-tense={tense}>
          <path d={route?.path} markerEnd={`url(#${id}${tense})`} />
          {edge.steps.size > 1 && <text {...route?.label}>×{formatCount(edge.steps.size)}</text>}
        </g>
      ))}
    </svg>
  );
}
