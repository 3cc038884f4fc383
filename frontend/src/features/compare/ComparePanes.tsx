import { ChevronDown, ChevronUp, CircleCheck, FoldVertical, GitFork } from "lucide-react";
import { useMemo, useState } from "react";
import { useSearchParams } from "react-router";
import type { Comparison } from "../../api/comparison";
import type { Conversation } from "../../api/types";
import { CrashBoundary } from "../../ui/CrashBoundary";
import { formatCount, plural } from "../../ui/format";
import { useShortcuts } from "../../ui/useShortcuts";
import styles from "./ComparePage.module.css";
import { PairList } from "./PairList";
import { PairPanel } from "./PairPanel";
import { differs, rowsOf, stepOf } from "./rows";

export function ComparePanes({ comparison, a, b }: { comparison: Comparison; a: Conversation; b: Conversation }) {
  const { pairs, first_divergence: first } = comparison;
  const [query, setQuery] = useSearchParams();
  const [isFolded, setFolded] = useState(true);
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());

  const asked = query.get("pair");
  const named = pairs.findIndex((pair) => pair.a?.id === asked || pair.b?.id === asked);
  const selected = named >= 0 ? named : (first ?? 0);
  const differences = useMemo(() => pairs.flatMap((pair, at) => (differs(pair) ? [at] : [])), [pairs]);
  const previous = differences.findLast((at) => at < selected);
  const next = differences.find((at) => at > selected);
  // With no difference to stand out, folding would hide everything.
  const folds = isFolded && first !== null;
  const rows = useMemo(
    () => rowsOf(pairs, (at) => !folds || at === selected || opened.has(at)),
    [pairs, folds, selected, opened],
  );

  function select(at: number | null | undefined) {
    const pair = pairs[at ?? -1];
    if (pair) setQuery({ with: query.get("with") ?? b.id, pair: stepOf(pair).id }, { replace: true });
  }

  function toggleFolds() {
    setFolded(!isFolded);
    setOpened(new Set());
  }

  function open(from: number, count: number) {
    setOpened(new Set([...opened, ...Array.from({ length: count }, (_, by) => from + by)]));
  }

  useShortcuts({ n: () => select(next), p: () => select(previous), d: () => select(first), f: toggleFolds });
  const pair = pairs[selected];
  const place = differences.indexOf(selected) + 1;
  const jump = (label: string, key: string, to: number | undefined, Icon: typeof ChevronUp) => (
    <button
      type="button"
      className="button square"
      aria-label={label}
      aria-keyshortcuts={key}
      aria-disabled={to === undefined}
      title={`${label} (${key.toUpperCase()})`}
      onClick={() => select(to)}
    >
      <Icon />
    </button>
  );

  return (
    <div className={styles.panes}>
      <div className={styles.pane}>
        {first === null ? (
          <div className={styles.controls}>
            <span className="badge" data-tone="success" role="status">
              <CircleCheck /> No differences in {plural(pairs.length, "step")}
            </span>
          </div>
        ) : (
          <div className={styles.controls}>
            {jump("Previous difference", "p", previous, ChevronUp)}
            {jump("Next difference", "n", next, ChevronDown)}
            <p className="one-line" role="status">
              {place
                ? `Difference ${formatCount(place)} of ${formatCount(differences.length)}`
                : plural(differences.length, "difference")}
            </p>
            <button type="button" className="button quiet" aria-keyshortcuts="d" onClick={() => select(first)}>
              <GitFork /> First divergence <kbd aria-hidden>D</kbd>
            </button>
            <button
              type="button"
              className="button quiet"
              aria-keyshortcuts="f"
              aria-pressed={isFolded}
              onClick={toggleFolds}
            >
              <FoldVertical /> Fold equal <kbd aria-hidden>F</kbd>
            </button>
          </div>
        )}
        <PairList
          rows={rows}
          total={pairs.length}
          isFolded={folds}
          selected={selected}
          first={first}
          onSelect={select}
          onOpen={open}
        />
      </div>
      <div className={styles.pane}>
        <CrashBoundary key={selected}>
          {pair && <PairPanel pair={pair} isFirst={selected === first} a={a} b={b} />}
        </CrashBoundary>
      </div>
    </div>
  );
}
