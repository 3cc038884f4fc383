import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Operation } from "../../api/metrics";
import { Sparkline } from "../../ui/charts/Sparkline";
import { formatCompact, formatCost, formatDuration } from "../../ui/format";
import { KindIcon } from "../../ui/KindIcon";
import { Card } from "./Card";
import { ChangeMark } from "./Headline";
import { cost, errorRate, formatShare, isTelling, type Measure, tokens } from "./measures";
import { labelText } from "./selection";
import { COLOURS, PERCENTILES } from "./series";
import { type SortKey, sorted } from "./sorting";
import styles from "./tables.module.css";
import { useView } from "./useView";

const SHOWN_AT_FIRST = 15;

interface Column {
  title: string;
  keyOf: (operation: Operation) => SortKey;
  cell: (operation: Operation) => ReactNode;
}

type Spark = { colour: string; of: (point: Operation["sparkline"][number]) => number | null };

function measured(title: string, measure: Measure, format: (value: number | null) => string, spark?: Spark): Column {
  return {
    title,
    keyOf: ({ total }) => measure(total),
    cell: ({ total, sparkline }) => (
      <span className={styles.figure}>
        {spark && Boolean(measure(total)) && <Sparkline values={sparkline.map(spark.of)} colour={spark.colour} />}
        <span>{format(measure(total))}</span>
      </span>
    ),
  };
}

const [P50, P95, P99] = PERCENTILES;
const NAME: Column = { title: "Operation", keyOf: ({ name }) => name, cell: (one) => <Name operation={one} /> };
const STEPS = measured("Steps", (one) => one.count, formatCompact, { colour: COLOURS.slate, of: (one) => one.count });
const COLUMNS: Column[] = [
  NAME,
  STEPS,
  measured("Errors", errorRate, formatShare, { colour: "var(--danger)", of: errorRate }),
  measured("p50", P50.measure, formatDuration),
  measured("p95", P95.measure, formatDuration, { colour: P95.colour, of: (one) => one.p95_ms }),
  {
    title: "p95 change",
    keyOf: ({ total, previous_total: { p95_ms } }) => (total.p95_ms !== null && p95_ms ? total.p95_ms / p95_ms : null),
    cell: (one) => (
      <ChangeMark
        now={one.total.p95_ms}
        before={one.previous_total.p95_ms}
        format={formatDuration}
        isLessBetter={isTelling(one)}
      />
    ),
  },
  measured("p99", P99.measure, formatDuration),
  measured("Tokens", tokens, formatCompact),
  measured("Cost", cost, formatCost),
];

function Name({ operation: { kind, name } }: { operation: Operation }) {
  const { filter } = useView();
  return (
    <button type="button" className={styles.opener} title={name} onClick={() => filter({ kind, name })}>
      <KindIcon kind={kind} />
      <span className="one-line">{labelText("name", name)}</span>
      <span className="for-screen-readers">, {labelText("kind", kind)}</span>
    </button>
  );
}

export function Operations({ operations }: { operations: Operation[] }) {
  const [order, setOrder] = useState({ by: STEPS, isAscending: false });
  const [isWhole, setIsWhole] = useState(false);
  const { by, isAscending } = order;
  const columns = COLUMNS.filter(({ keyOf }) => operations.some((one) => keyOf(one) !== null));
  const rows = sorted(operations, by.keyOf, isAscending).slice(0, isWhole ? undefined : SHOWN_AT_FIRST);
  const sortBy = (column: Column) =>
    setOrder({ by: column, isAscending: column === by ? !isAscending : column === NAME });
  const more = operations.length > SHOWN_AT_FIRST && (
    <button type="button" className="button small quiet" onClick={() => setIsWhole(!isWhole)}>
      {isWhole ? "Show fewer" : `Show all ${operations.length}`}
    </button>
  );
  return (
    <Card title="Operations" hint="choose one to filter the dashboard" width="whole" aside={more}>
      <div className={styles.scroller}>
        <table className={styles.table}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th
                  key={column.title}
                  scope="col"
                  aria-sort={column === by ? (isAscending ? "ascending" : "descending") : undefined}
                >
                  <button type="button" onClick={() => sortBy(column)}>
                    {column === by && (isAscending ? <ArrowUp /> : <ArrowDown />)}
                    {column.title}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((operation) => (
              <tr key={`${operation.kind} ${operation.name}`}>
                {columns.map(({ title, cell }) => (
                  <td key={title}>{cell(operation)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
