import { Gauge, Tag } from "lucide-react";
import { FEEDBACK } from "../../../api/annotations";
import { MenuChoice } from "../../../ui/MenuChoice";
import { VERDICTS } from "../../annotations/Feedback";
import { TagPicker } from "../../annotations/TagPicker";
import { describeScoreFilter, type Filters } from "../filters";
import styles from "./FilterBar.module.css";
import { FilterForm, FilterInput } from "./FilterForm";
import type { Field } from "./field";

export const TAG: Field = {
  label: "Tag",
  Icon: Tag,
  needsPayloads: true,
  describe: ({ tag }) => tag,
  cleared: { tag: undefined },
  edit: (_, apply) => <TagPicker verb="Find" onPick={(tag) => apply({ tag })} />,
};

const NO_SCORE = { score: undefined, min_score: undefined, max_score: undefined };
const FEEDBACK_CHOICES = [
  { ...VERDICTS.bad, filters: { score: FEEDBACK, max_score: "0" } },
  { ...VERDICTS.good, filters: { score: FEEDBACK, min_score: "1" } },
];
const BOUND = { type: "number", step: "any" };

function feedbackIn(filters: Filters) {
  return FEEDBACK_CHOICES.find((choice) => describeScoreFilter(choice.filters) === describeScoreFilter(filters));
}

export const SCORE: Field = {
  label: "Score",
  Icon: Gauge,
  needsPayloads: true,
  describe(filters) {
    const feedback = feedbackIn(filters);
    return feedback ? `${feedback.word} feedback` : describeScoreFilter(filters);
  },
  cleared: NO_SCORE,
  edit: (filters, apply) => (
    <>
      <div className="menu-section">
        {FEEDBACK_CHOICES.map((choice) => (
          <MenuChoice
            key={choice.word}
            chosen={choice === feedbackIn(filters)}
            onChoose={() => apply({ ...NO_SCORE, ...choice.filters })}
          >
            <choice.Icon /> {choice.word} feedback
          </MenuChoice>
        ))}
      </div>
      <FilterForm onApply={apply}>
        <FilterInput label="Score name" name="score" defaultValue={filters.score} required />
        <div className={styles.bounds}>
          <FilterInput {...BOUND} label="At least" name="min_score" defaultValue={filters.min_score} />
          <FilterInput {...BOUND} label="At most" name="max_score" defaultValue={filters.max_score} />
        </div>
      </FilterForm>
    </>
  ),
};
