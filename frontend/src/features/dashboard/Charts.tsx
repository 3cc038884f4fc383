import type { Dashboard, Line, Selection } from "../../api/metrics";
import { HeatKey, HeatMap } from "../../ui/charts/HeatMap";
import { SeriesChart, type SeriesChartProps } from "../../ui/charts/SeriesChart";
import { codeInWords } from "../../ui/format";
import { Card, Key } from "./Card";
import { COUNT, DURATION, errorRate, formatStep, SHARE } from "./measures";
import { selectedDurations, subjectOf } from "./selection";
import { COLOURS, type Measured, PERCENTILES, seriesOf } from "./series";
import { useView } from "./useView";

const NO_DURATIONS = "No step in this range has a duration.";

const FIRST_TOKEN: Measured[] = [
  { name: "p50", colour: COLOURS.teal, measure: (one) => one.first_token_p50_ms },
  { name: "p95", colour: COLOURS.blue, measure: (one) => one.first_token_p95_ms },
];

interface LineCardProps extends Pick<SeriesChartProps, "label" | "shape" | "unit"> {
  hint?: string;
  width?: "third" | "half";
  empty?: string | false;
  line: Line;
  measured: Measured[];
  /** What a selection asks beside its times. */
  selects: Selection;
}

function LineCard({ hint, width = "third", empty, line, measured, selects, ...chart }: LineCardProps) {
  const { select } = useView();
  const aside = measured.length > 1 && <Key series={measured} />;
  return (
    <Card title={chart.label} hint={hint} width={width} aside={aside} empty={empty}>
      <SeriesChart {...chart} {...seriesOf(line, measured)} onSelect={(stretch) => select(stretch, selects)} />
    </Card>
  );
}

export function LatencyChart({ data }: { data: Dashboard }) {
  return (
    <LineCard
      label="Latency"
      hint={`of ${data.subject}`}
      width="half"
      empty={data.latency.total.p50_ms === null && NO_DURATIONS}
      shape="lines"
      unit={DURATION}
      line={data.latency}
      measured={PERCENTILES}
      selects={subjectOf(data)}
    />
  );
}

export function LatencyHeatMap({ data }: { data: Dashboard }) {
  const { labels, selection, select } = useView();
  const { edges_ms, counts } = data.heat_map;
  const [title, subject] = ["Latency heat map", subjectOf(data)];
  const empty = edges_ms.length < 2 && NO_DURATIONS;
  return (
    <Card title={title} hint={`of ${data.subject}`} width="half" aside={<HeatKey counts={counts} />} empty={empty}>
      <HeatMap
        label={title}
        unit={DURATION}
        edges={edges_ms}
        counts={counts}
        selected={selection && selectedDurations(selection, labels, subject)}
        onSelect={(stretch, ms) => select(stretch, { ...subject, min_duration_ms: ms?.[0], max_duration_ms: ms?.[1] })}
      />
    </Card>
  );
}

export function ThroughputChart({ data }: { data: Dashboard }) {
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

export function ErrorChart({ data }: { data: Dashboard }) {
  return (
    <LineCard
      label="Error rate"
      hint="of steps"
      shape="lines"
      unit={SHARE}
      line={data.steps}
      measured={[{ name: "Failed", colour: "var(--danger)", measure: errorRate }]}
      selects={{ status: "error" }}
    />
  );
}

export function FirstTokenChart({ data }: { data: Dashboard }) {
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
