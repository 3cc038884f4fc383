import { ChevronDown } from "lucide-react";
import { useState } from "react";
import type { Dashboard, Label, Line, Selection } from "../../api/metrics";
import { SeriesChart, type SeriesChartProps } from "../../ui/charts/SeriesChart";
import { Swatch } from "../../ui/charts/Tooltip";
import { codeInWords } from "../../ui/format";
import { MenuChoice } from "../../ui/MenuChoice";
import { Popover } from "../../ui/Popover";
import { LABELS } from "./address";
import { Card } from "./Card";
import styles from "./DashboardPage.module.css";
import { COST, COUNT, cost, DURATION, formatStep, type Measure, tokens } from "./measures";
import { labelText } from "./selection";
import { COLOURS, coloured, PERCENTILES, seriesOf } from "./series";
import { useView } from "./useView";

interface Props extends Pick<SeriesChartProps, "label" | "shape" | "unit" | "earlier"> {
  by: Label;
  lines: Line[];
  measure: Measure;
  /** What a selection asks when it is of no one line. */
  otherwise?: Selection;
}

function ByLabel({ by, lines, measure, otherwise = {}, ...chart }: Props) {
  const { select, filter } = useView();
  const [emphasised, setEmphasised] = useState<number>();
  const series = coloured(lines).map(({ label, colour, buckets, total }) => ({
    name: labelText(by, label),
    colour,
    values: buckets.map(measure),
    total: measure(total),
    labels: { [by]: label ?? "" },
  }));
  return (
    <>
      <SeriesChart
        {...chart}
        series={series}
        isByLabel
        emphasised={series[emphasised ?? -1] && emphasised}
        onSelect={(stretch, at) => select(stretch, series[at ?? -1]?.labels ?? otherwise)}
      />
      <ul className={styles.legend}>
        {series.map(({ name, colour, total, labels }, at) => (
          <li key={labels[by]}>
            <button
              type="button"
              title={`Filter the dashboard by ${name}`}
              onClick={() => filter(labels)}
              onPointerEnter={() => setEmphasised(at)}
              onPointerLeave={() => setEmphasised(undefined)}
            >
              <Swatch colour={colour} />
              <span className="one-line">{name}</span>
              <span className="faint numerals">{chart.unit.format(total)}</span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

export function GroupChart({ data }: { data: Dashboard }) {
  const { change } = useView();
  const [percentile, setPercentile] = useState(PERCENTILES[1]);
  const { group } = data;
  const title = `Latency by ${group}`;
  const trigger = (
    <>
      Group by {group} <ChevronDown />
    </>
  );
  const controls = (
    <div className={styles.controls}>
      {PERCENTILES.map((one) => (
        <button
          key={one.name}
          type="button"
          className="button small quiet"
          aria-pressed={one === percentile}
          onClick={() => setPercentile(one)}
        >
          {one.name}
        </button>
      ))}
      <Popover label="Group by" trigger={trigger} triggerClass="button small">
        {(close) =>
          LABELS.map((label) => (
            <MenuChoice
              key={label}
              chosen={label === group}
              onChoose={() => {
                close();
                change({ group: label });
              }}
            >
              {codeInWords(label)}
            </MenuChoice>
          ))
        }
      </Popover>
    </div>
  );
  return (
    <Card title={title} hint={`${percentile.name} of the busiest, log scale`} width="whole" aside={controls}>
      <ByLabel
        label={title}
        shape="log lines"
        unit={DURATION}
        by={group}
        lines={data.groups}
        measure={percentile.measure}
      />
    </Card>
  );
}

const USAGES = [
  { label: "Tokens by model", unit: COUNT, measure: tokens, empty: "No step in this range reported its tokens." },
  { label: "Cost by model", unit: COST, measure: cost, empty: "No step in this range could be priced." },
];

export function ModelCharts({ data }: { data: Dashboard }) {
  const { labels } = useView();
  return USAGES.map(({ empty, ...chart }) => (
    <Card
      key={chart.label}
      title={chart.label}
      hint={`per ${formatStep(data.step)}`}
      width="half"
      empty={data.models.every(({ total }) => chart.measure(total) === null) && empty}
    >
      <ByLabel
        {...chart}
        shape="bars"
        by="model"
        lines={data.models}
        earlier={seriesOf(data.steps, [{ name: "All", colour: COLOURS.slate, measure: chart.measure }]).earlier}
        otherwise={{ kind: labels.kind ?? "llm.call" }}
      />
    </Card>
  ));
}
