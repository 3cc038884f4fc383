import type { ReactNode } from "react";
import type { Comparison, Measure } from "../../api/comparison";
import type { Conversation, Kind } from "../../api/types";
import { Cost } from "../../ui/Cost";
import { formatCost, formatCount, formatDuration, UNKNOWN } from "../../ui/format";
import { KINDS, lookOf } from "../../ui/kinds";
import styles from "./ComparePage.module.css";
import { SideMark } from "./SideMark";

interface Column {
  title: string;
  measure: Measure;
  format: (value: number | null) => string;
  /** In place of the two formatted values. */
  shown?: Record<"a" | "b", ReactNode>;
  kind?: Kind;
}

export function Totals({ comparison, a, b }: { comparison: Comparison; a: Conversation; b: Conversation }) {
  const { duration_ms, input_tokens, cached_tokens, output_tokens, cost_usd, errors, kinds } = comparison;
  const counted = (title: string, measure: Measure): Column => ({ title, measure, format: formatCount });
  const cost = (of: Conversation, cost_usd: number | null) => <Cost of={{ ...of, cost_usd }} />;
  const columns: Column[] = [
    { title: "Duration", measure: duration_ms, format: formatDuration },
    counted("Input tokens", input_tokens),
    ...(cached_tokens.a || cached_tokens.b ? [counted("Cached", cached_tokens)] : []),
    counted("Output tokens", output_tokens),
    { title: "Cost", measure: cost_usd, format: formatCost, shown: { a: cost(a, cost_usd.a), b: cost(b, cost_usd.b) } },
    counted("Errors", errors),
    ...KINDS.flatMap((kind) => (kinds[kind] ? [{ ...counted(lookOf(kind).label, kinds[kind]), kind }] : [])),
  ];
  const row = (heading: ReactNode, cell: (column: Column) => ReactNode) => (
    <tr>
      <th scope="row">{heading}</th>
      {columns.map((column) => (
        <td key={column.title}>{cell(column)}</td>
      ))}
    </tr>
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: in a narrow window it scrolls, which the keyboard must reach
    <section className={styles.totals} aria-label="Totals" tabIndex={0}>
      <table className="numerals">
        <thead>
          <tr>
            <td />
            {columns.map(({ title, kind }) => (
              <th key={title} scope="col">
                {kind && <span className={styles.dot} style={{ background: lookOf(kind).colour }} />}
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {row(<SideMark side="A" />, ({ shown, format, measure }) => shown?.a ?? format(measure.a))}
          {row(<SideMark side="B" />, ({ shown, format, measure }) => shown?.b ?? format(measure.b))}
          {row("B − A", difference)}
        </tbody>
      </table>
    </section>
  );
}

function difference({ measure: { difference }, format }: Column): ReactNode {
  if (!difference) return <span className="faint">{difference === null ? UNKNOWN : "same"}</span>;
  return <strong>{(difference > 0 ? "+" : "−") + format(Math.abs(difference))}</strong>;
}
