import { useState } from "react";
import { type AlertDestination, type AlertMetric, type AlertRule, addRule, editRule } from "../../api/alerts";
import { FormDialog } from "../../ui/FormDialog";
import styles from "../../ui/FormDialog.module.css";
import { useProject } from "../shell/useProject";
import { type Draft, draftOf, newDraft, ruleOf, suggestedName, withMetric } from "./draft";
import { FilterFields } from "./FilterFields";
import { LastDay } from "./LastDay";
import { useChange } from "./useChange";
import { METRICS, needsEvents, summaryOf } from "./words";

interface Props {
  rule?: AlertRule;
  destinations: AlertDestination[];
  onClose: () => void;
}

type NumberField = "threshold" | "window_minutes" | "min_events" | "delay_minutes" | "recovery_minutes";

export function RuleDialog({ rule, destinations, onClose }: Props) {
  const { project } = useProject();
  const [draft, setDraft] = useState(() => (rule ? draftOf(rule) : newDraft(destinations.map(({ id }) => id))));
  const edit = (change: Partial<Draft>) => setDraft({ ...draft, ...change });
  const chosen = destinations.filter(({ id }) => draft.destination_ids.includes(id));
  const ids = chosen.map(({ id }) => id);
  const sent = { ...ruleOf(draft), destination_ids: ids };
  const { mutate, isPending, error } = useChange(() => (rule ? editRule(rule.id, sent) : addRule(project.id, sent)));
  const { metric } = draft;

  const number = (field: NumberField, label: string, min: number, max?: number) => (
    <label className="field">
      {label}
      <input
        className="input"
        type="number"
        required
        min={min}
        max={max}
        step={field === "threshold" ? "any" : 1}
        value={draft[field]}
        onChange={({ target }) => edit({ [field]: target.value })}
      />
    </label>
  );

  return (
    <FormDialog
      title={rule ? "Edit rule" : "New rule"}
      action={{ label: "Save rule", isPending, error, run: (close) => mutate(undefined, { onSuccess: close }) }}
      onClose={onClose}
    >
      <div className={styles.fields}>
        <label className="field">
          Alert on
          <select
            className="input"
            value={metric}
            onChange={({ target }) => setDraft(withMetric(draft, target.value as AlertMetric))}
          >
            {Object.entries(METRICS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
        {metric !== "silence" &&
          number("threshold", `Above (${METRICS[metric].unit})`, 0, metric === "error_rate" ? 99.99 : undefined)}
        {number("window_minutes", `${metric === "silence" ? "For" : "Over"} (minutes)`, 1, 10_080)}
      </div>
      <FilterFields
        filters={draft.filters}
        offersTurns={metric !== "cost_usd"}
        onChange={(filters) => edit({ filters })}
      />
      <details>
        <summary>Guards against noise</summary>
        <div className={styles.fields}>
          {needsEvents(metric) && number("min_events", "Least events in a window", 1, 1e9)}
          {number("delay_minutes", "Wait for late spans (min)", 0, 1440)}
          {number("recovery_minutes", "Healthy to recover (min)", 0, 1440)}
        </div>
      </details>
      <fieldset>
        <legend>Tell</legend>
        <div className={styles.choices}>
          {destinations.length === 0 && <p className="faint">There is no destination yet. You can add one later.</p>}
          {destinations.map(({ id, name }) => (
            <label key={id}>
              <input
                type="checkbox"
                checked={ids.includes(id)}
                onChange={({ target }) =>
                  edit({ destination_ids: target.checked ? [...ids, id] : ids.filter((other) => other !== id) })
                }
              />
              {name}
            </label>
          ))}
        </div>
      </fieldset>
      <label className="field">
        Rule name
        <input
          className="input"
          maxLength={100}
          placeholder={suggestedName(draft)}
          value={draft.name}
          onChange={({ target }) => edit({ name: target.value })}
        />
      </label>
      <div className={styles.summary}>
        <p>
          {summaryOf(
            sent,
            chosen.map(({ name }) => name),
          )}
        </p>
        <LastDay metric={metric} filters={draft.filters} />
      </div>
    </FormDialog>
  );
}
