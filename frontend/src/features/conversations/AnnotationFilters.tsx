import { Gauge, Tag } from "lucide-react";
import { FEEDBACK } from "../../api/annotations";
import { MenuChoice } from "../../ui/MenuChoice";
import { VERDICTS } from "../annotations/Feedback";
import { TagPicker } from "../annotations/TagPicker";
import styles from "./FilterBar.module.css";
import { FilterChip } from "./FilterChip";
import { describeScoreFilter, type Filters } from "./filters";

interface Props {
  filters: Filters;
  onChange: (changes: Filters) => void;
}

const NO_SCORE = { score: undefined, min_score: undefined, max_score: undefined };
const FEEDBACK_CHOICES = [
  { ...VERDICTS.bad, filters: { score: FEEDBACK, max_score: "0" } },
  { ...VERDICTS.good, filters: { score: FEEDBACK, min_score: "1" } },
];

export function TagFilter({ filters, onChange }: Props) {
  return (
    <FilterChip label="Tag" Icon={Tag} value={filters.tag} onClear={() => onChange({ tag: undefined })}>
      {(close) => (
        <TagPicker
          verb="Find"
          onPick={(tag) => {
            onChange({ tag });
            close();
          }}
        />
      )}
    </FilterChip>
  );
}

export function ScoreFilter({ filters, onChange }: Props) {
  const described = describeScoreFilter(filters);
  const chosen = FEEDBACK_CHOICES.find((choice) => describeScoreFilter(choice.filters) === described);
  const bound = { className: "input", type: "number", step: "any" };

  function form(apply: (changes: Filters) => void) {
    return (
      <>
        <div className="menu-section">
          {FEEDBACK_CHOICES.map((choice) => (
            <MenuChoice key={choice.word} chosen={choice === chosen} onChoose={() => apply(choice.filters)}>
              <choice.Icon /> {choice.word} feedback
            </MenuChoice>
          ))}
        </div>
        <form
          className={`menu-section ${styles.form}`}
          onSubmit={(event) => {
            event.preventDefault();
            apply(Object.fromEntries(new FormData(event.currentTarget)));
          }}
        >
          <label className="field">
            Score name
            <input className="input" name="score" defaultValue={filters.score} autoComplete="off" required />
          </label>
          <div className={styles.bounds}>
            <label className="field">
              At least
              <input {...bound} name="min_score" defaultValue={filters.min_score} />
            </label>
            <label className="field">
              At most
              <input {...bound} name="max_score" defaultValue={filters.max_score} />
            </label>
          </div>
          <button type="submit" className="button primary">
            Apply
          </button>
        </form>
      </>
    );
  }

  const value = chosen ? `${chosen.word} feedback` : described;
  return (
    <FilterChip label="Score" Icon={Gauge} value={value} onClear={() => onChange(NO_SCORE)}>
      {(close) =>
        form((changes) => {
          onChange({ ...NO_SCORE, ...changes });
          close();
        })
      }
    </FilterChip>
  );
}
