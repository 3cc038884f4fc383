import { Maximize, Workflow, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, useCallback, useLayoutEffect, useRef, useState } from "react";
import { formatCount } from "../../../ui/format";
import { IconButton } from "../../../ui/IconButton";
import { Notice } from "../../../ui/Notice";
import { Placeholder } from "../../../ui/Placeholder";
import { useReveal } from "../../../ui/useReveal";
import { actOnKey } from "../../../ui/useShortcuts";
import { Toolbar } from "../Toolbar";
import type { ViewProps } from "../ViewProps";
import { Edges } from "./Edges";
import type { Excerpt } from "./excerpt";
import styles from "./Graph.module.css";
import { type Graph, type GraphNode, nextStepOf } from "./graph";
import { NodeButton } from "./NodeButton";
import { useGraph } from "./useGraph";
import { LEAST_SCALE, MOST_SCALE, useViewport } from "./useViewport";

const ZOOM_STEP = 1.25;

export default function DecisionGraph(props: ViewProps) {
  const { current, onSelect } = props;
  const [isTurnOnly, setTurnOnly] = useState(false);
  const { graph, excerpt, layout, lit, litNode } = useGraph(props, isTurnOnly);
  const { frame, sheet, scale, isMeasured, zoom, fit, dragging, reveal } = useViewport(layout);
  const litAt = litNode ? excerpt.nodes.indexOf(litNode) : -1;
  const litBox = layout.nodes[litAt];
  useReveal(isMeasured ? `${current?.id} ${litBox?.left} ${litBox?.top}` : undefined, () => reveal(litBox));

  // Read through a ref, so that a move of the playhead redraws only the nodes that it changes.
  const latest = useRef({ current, onSelect });
  useLayoutEffect(() => {
    latest.current = { current, onSelect };
  });
  const choose = useCallback((node: GraphNode) => {
    const step = nextStepOf(node, latest.current.current);
    if (step) latest.current.onSelect(step.id);
  }, []);

  function moveFocus(key: KeyboardEvent) {
    const nodes = [...key.currentTarget.querySelectorAll("button")];
    const by = (places: number) => () =>
      nodes.at((nodes.indexOf(key.target as HTMLButtonElement) + places) % nodes.length)?.focus();
    actOnKey(key, { ArrowDown: by(1), ArrowUp: by(-1) });
  }

  const scopes = (
    <fieldset className={styles.scopes} aria-label="What the graph covers">
      <button type="button" aria-pressed={!isTurnOnly} onClick={() => setTurnOnly(false)}>
        Conversation
      </button>
      <button type="button" aria-pressed={isTurnOnly} onClick={() => setTurnOnly(true)}>
        This turn
      </button>
    </fieldset>
  );

  return (
    <>
      <Toolbar lead={scopes}>
        <IconButton
          Icon={ZoomOut}
          label="Shrink the graph"
          isOff={scale <= LEAST_SCALE}
          onClick={() => zoom(1 / ZOOM_STEP)}
        />
        <IconButton
          Icon={ZoomIn}
          label="Enlarge the graph"
          isOff={scale >= MOST_SCALE}
          onClick={() => zoom(ZOOM_STEP)}
        />
        <IconButton Icon={Maximize} label="Fit the graph" onClick={fit} />
      </Toolbar>
      <LeftOut graph={graph} excerpt={excerpt} />
      <div ref={frame} className={styles.frame} {...dragging}>
        {graph.nodes.length === 0 ? (
          <Placeholder Icon={Workflow} title="Nothing to draw">
            Every step here is of a kind that is hidden.
          </Placeholder>
        ) : (
          <div
            ref={sheet}
            className={styles.sheet}
            style={{ width: layout.width * scale, height: layout.height * scale }}
          >
            <fieldset className={styles.drawing} style={{ scale }} aria-label="Decision graph" onKeyDown={moveFocus}>
              <Edges edges={excerpt.edges} layout={layout} lit={lit} />
              {excerpt.nodes.map((node, at) => {
                const box = layout.nodes[at];
                if (!box) return null;
                return (
                  <NodeButton
                    key={node.key}
                    node={node}
                    box={box}
                    run={lit && node === litNode ? node.steps.indexOf(lit) + 1 : 0}
                    isFuture={(node.steps[0]?.index ?? 0) > (lit?.index ?? Infinity)}
                    isTabStop={at === Math.max(litAt, 0)}
                    onChoose={choose}
                  />
                );
              })}
            </fieldset>
          </div>
        )}
      </div>
    </>
  );
}

function LeftOut({ graph, excerpt }: { graph: Graph; excerpt: Excerpt }) {
  const share = (part: keyof Excerpt) => `${formatCount(excerpt[part].length)} of ${formatCount(graph[part].length)}`;
  if (excerpt.edges.length === graph.edges.length && excerpt.nodes.length === graph.nodes.length) return null;
  return (
    <Notice tone="neutral" banner>
      {excerpt.nodes.length < graph.nodes.length
        ? `Too large to draw whole. Showing ${share("nodes")} nodes: the busiest, and those near the playhead.`
        : `Too tangled to draw whole. Showing ${share("edges")} edges: the rarest are left out.`}
    </Notice>
  );
}
