import { LONGEST_LABEL } from "../../../api/experiments";
import { Segments } from "../../../ui/Segments";
import type { Plan } from "./plan";
import styles from "./planning.module.css";

const EFFECTS = {
  all: "Every call that matches the recording is answered from it. Model calls that follow from a change run live.",
  tools: "Tools are answered from the recording and the model runs live, so a new prompt or model meets the old data.",
};

export function PlanSettings({ plan, onChange }: { plan: Plan; onChange: (plan: Plan) => void }) {
  return (
    <div className={styles.settings}>
      <label className="field">
        Label
        <input
          className="input"
          placeholder="What if…"
          maxLength={LONGEST_LABEL}
          value={plan.label}
          onChange={({ target }) => onChange({ ...plan, label: target.value })}
        />
      </label>
      <div className="field">
        Hold
        <Segments
          label="Hold"
          choices={{ all: "Everything", tools: "Only the tools" }}
          chosen={plan.hold}
          onChoose={(hold) => onChange({ ...plan, hold })}
        />
      </div>
      <p className="faint">{EFFECTS[plan.hold]}</p>
    </div>
  );
}
