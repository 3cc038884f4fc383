import { ArrowDown, ArrowUp } from "lucide-react";
import type { Dashboard } from "../../api/metrics";
import { codeInWords } from "../../ui/format";
import styles from "./DashboardPage.module.css";
import { COST, COUNT, changeOf, cost, DURATION, errorRate, isTelling, type Measure, SHARE, tokens } from "./measures";
import { PERCENTILES } from "./series";

export function Headline({ data: { subject, latency, steps } }: { data: Dashboard }) {
  const count: Measure = (one) => one.count;
  const figures = [
    { name: codeInWords(subject), line: latency, measure: count, unit: COUNT, isLessBetter: false },
    ...PERCENTILES.map(({ name, measure }) => ({
      name: `Latency ${name}`,
      line: latency,
      measure,
      unit: DURATION,
      isLessBetter: true,
    })),
    { name: "Error rate", line: steps, measure: errorRate, unit: SHARE, isLessBetter: true },
    { name: "Tokens", line: steps, measure: tokens, unit: COUNT, isLessBetter: false },
    { name: "Cost", line: steps, measure: cost, unit: COST, isLessBetter: false },
  ];
  return (
    <section className={styles.headline} aria-label="Totals">
      <dl>
        {figures.map(({ name, line, measure, unit, isLessBetter }) => {
          const [now, before] = [measure(line.total), line.previous_total.count ? measure(line.previous_total) : null];
          return (
            <div key={name}>
              <dt>{name}</dt>
              <dd className="numerals">
                <strong>{unit.format(now)}</strong>
                <ChangeMark
                  now={now}
                  before={before}
                  format={unit.format}
                  isLessBetter={isLessBetter && isTelling(line)}
                  isLabelled
                />
              </dd>
            </div>
          );
        })}
      </dl>
    </section>
  );
}

interface Props {
  now: number | null;
  before: number | null;
  format: (value: number | null) => string;
  isLessBetter: boolean;
  isLabelled?: boolean;
}

export function ChangeMark({ now, before, format, isLessBetter, isLabelled }: Props) {
  const change = changeOf(now, before);
  if (!change) return null;
  const { direction, text, isMarked } = change;
  const tone = isLessBetter && isMarked ? (direction > 0 ? "danger" : "success") : undefined;
  const Arrow = direction > 0 ? ArrowUp : ArrowDown;
  return (
    <span className={styles.change} data-tone={tone} title={`${format(before)} in the period before`}>
      {direction !== 0 && <Arrow role="img" aria-label={direction > 0 ? "up" : "down"} />}
      {text}
      {isLabelled && <span className="faint"> vs. before</span>}
    </span>
  );
}
