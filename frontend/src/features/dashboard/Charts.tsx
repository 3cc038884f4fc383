import type { Dashboard, Departure, Line, Selection } from "../../api/metrics";
import { HeatKey, HeatMap } from "../../ui/charts/HeatMap";
import { SeriesChart, type SeriesChartProps } from "../../ui/charts/SeriesChart";
import { codeInWords } from "../../ui/format";
import { Card, Key } from "./Card";
import { COUNT, DURATION, errorRate, formatStep, SHARE } from "./measures";
import { labelText, selectedDurations, subjectOf } from "./selection";
import { COLOURS, type Measured, PERCENTILES, seriesOf } from "./series";
import { useView } from "./useView";

const NO_DURATIONS = "No step in this range has a duration.";

const FIRST_TOKEN: Measured[] = [
  { name: "p50", colour: COLOURS.teal, measure: (one) => one.first_token_p50_ms },
  { name: "p95", colour: COLOURS.blue, measure: (one) => one.first_token_p95_ms },
];

interface Props {
  data: Dashboard;
  /** Where the data is of one operation, and the dashboard is not. */
  operation?: Pick<Departure, "kind" | "name">;
}

const hintOf = (usual: string, operation: Props["operation"]) =>
  `of ${operation ? labelText("name", operation.name) : usual}`;

interface LineCardProps extends Pick<SeriesChartProps, "label" | "shape" | "unit"> {
  hint?: string;
  width?: "third" | "half";
  empty?: string | false;
  line: Line;
  measured: Measured[];
  /** What a selection asks beside its times. */
  selects: Selection;
}

function LineCard({ hint, width = "third", empty, line, measured, selects, label, ...chart }: LineCardProps) {
  const { select } = useView();
  const aside = measured.length > 1 && <Key series={measured} />;
  return (
    <Card title={label} hint={hint} width={width} aside={aside} empty={empty}>
      <SeriesChart
        label={hint ? `${label} ${hint}` : label}
        {...chart}
        {...seriesOf(line, measured)}
        onSelect={(stretch) => select(stretch, selects)}
      />
    </Card>
  );
}

export function LatencyChart({ data, operation }: Props) {
  return (
    <LineCard
      label="Latency"
      hint={hintOf(data.subject, operation)}
      width="half"
      empty={data.latency.total.p50_ms === null && NO_DURATIONS}
      shape="lines"
      unit={DURATION}
      line={data.latency}
      measured={PERCENTILES}
      selects={{ ...subjectOf(data), ...operation }}
    />
  );
}

export function LatencyHeatMap({ data, operation }: Props) {
  const { labels, selection, select } = useView();
  const { edges_ms, counts } = data.heat_map;
  const [title, hint] = ["Latency heat map", hintOf(data.subject, operation)];
  const subject = { ...subjectOf(data), ...operation };
  const empty = edges_ms.length < 2 && NO_DURATIONS;
  return (
    <Card title={title} hint={hint} width="half" aside={<HeatKey counts={counts} />} empty={empty}>
      <HeatMap
        label={`${title} ${hint}`}
        unit={DURATION}
        edges={edges_ms}
        counts={counts}
        selected={selection && selectedDurations(selection, { ...labels, ...subject })}
        onSelect={(stretch, ms) => select(stretch, { ...subject, min_duration_ms: ms?.[0], max_duration_ms: ms?.[1] })}
      />
    </Card>
  );
}

export function ThroughputChart({ data }: Props) {
  return (
    <LineCard
      label="Throughput"
      hint={`${data.subject} per ${formatStep(data.step)}`}
      shape="bars"
      unit={COUNT}
      line={data.latency}
      measured={[{ name: codeInWords(data.subject), colour: COLOURS.blue, measure: (one) => one.count }]}
      selects={subjectOf(data)}
    />
  );
}

export function ErrorChart({ data, operation }: Props) {
  return (
    <LineCard
      label="Error rate"
      hint={hintOf("steps", operation)}
      shape="lines"
      unit={SHARE}
      line={data.steps}
      measured={[{ name: "Failed", colour: "var(--danger)", measure: errorRate }]}
      selects={{ status: "error", ...operation }}
    />
  );
}

export function FirstTokenChart({ data }: Props) {
  return (
    <LineCard
      label="Time to first token"
      empty={data.steps.total.first_token_p50_ms === null && "No step in this range reported its first token."}
      shape="lines"
      unit={DURATION}
      line={data.steps}
      measured={FIRST_TOKEN}
      selects={{ min_first_token_ms: 0 }}
    />
  );
}
