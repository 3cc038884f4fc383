import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useId } from "react";
import { rerunCheckQuery } from "../../../api/experiments";
import { LIMITS, type Predicate } from "../../../api/failures";
import form from "../../../ui/FormDialog.module.css";
import { RemoveButton } from "../../../ui/RemoveButton";
import { mistakeIn } from "../../experiments/editing/values";
import { LineField } from "../TextField";
import { newPredicate, type PredicateDraft, readArguments, readState } from "./draft";
import styles from "./marking.module.css";

const TYPES: Record<Predicate["type"], string> = {
  output_contains: "The output contains",
  output_lacks: "The output does not contain",
  output_matches: "The output matches",
  tool_called: "A tool is called",
  tool_not_called: "A tool is not called",
  no_error: "No step fails",
  state_equals: "A value in the state is",
  max_cost: "It costs at most",
  max_steps: "It takes at most",
};

interface Props {
  conversationId: string;
  predicates: PredicateDraft[];
  onChange: (predicates: PredicateDraft[]) => void;
}

export function Predicates({ conversationId, predicates, onChange }: Props) {
  const toolList = useId();
  const namesTools = predicates.some(({ type }) => type.startsWith("tool_"));
  const { data: check } = useQuery({ ...rerunCheckQuery(conversationId, "all"), enabled: namesTools });
  const add = () => onChange([...predicates, newPredicate((predicates.at(-1)?.key ?? 0) + 1)]);
  return (
    <>
      {predicates.map((draft, at) => {
        const name = `Predicate ${at + 1}`;
        const change = (fields: Partial<PredicateDraft>) => onChange(predicates.with(at, { ...draft, ...fields }));
        return (
          <fieldset key={draft.key} className={styles.predicate} aria-label={name}>
            <div className={styles.type}>
              {at > 0 && <span className="faint">and</span>}
              <select
                className="input"
                aria-label="What must hold"
                value={draft.type}
                onChange={({ target }) => change({ type: target.value as Predicate["type"] })}
              >
                {Object.entries(TYPES).map(([type, words]) => (
                  <option key={type} value={type}>
                    {words}
                  </option>
                ))}
              </select>
              {predicates.length > 1 && (
                <RemoveButton what={name.toLowerCase()} onClick={() => onChange(predicates.toSpliced(at, 1))} />
              )}
            </div>
            <Fields key={draft.type} draft={draft} change={change} toolList={toolList} />
          </fieldset>
        );
      })}
      <datalist id={toolList}>
        {check?.tools.map((tool) => (
          <option key={tool} value={tool} />
        ))}
      </datalist>
      {predicates.length < LIMITS.predicates && (
        <button type="button" className={`button ${styles.add}`} onClick={add}>
          <Plus /> Add a predicate
        </button>
      )}
    </>
  );
}

interface FieldsProps {
  draft: PredicateDraft;
  change: (fields: Partial<PredicateDraft>) => void;
  toolList: string;
}

function Fields({ draft, change, toolList }: FieldsProps) {
  type Name = Exclude<keyof PredicateDraft, "key" | "type" | "ignoresCase">;
  const bound = (name: Name, attributes: Parameters<typeof LineField>[0]["attributes"]) => ({
    value: draft[name],
    onChange: (value: string) => change({ [name]: value }),
    attributes: { required: true, ...attributes },
  });
  switch (draft.type) {
    case "output_contains":
    case "output_lacks":
      return (
        <>
          <LineField label="Text in the last turn’s output" {...bound("text", { maxLength: LIMITS.text })} />
          <div className={form.choices}>
            <label>
              <input
                type="checkbox"
                checked={draft.ignoresCase}
                onChange={({ target }) => change({ ignoresCase: target.checked })}
              />
              Ignore case
            </label>
          </div>
        </>
      );
    case "output_matches": {
      const attributes = { maxLength: LIMITS.pattern, placeholder: "(?i)within \\d+ days" };
      return <LineField label="Regular expression (RE2)" isCode {...bound("pattern", attributes)} />;
    }
    case "tool_called":
    case "tool_not_called":
      return (
        <div className={styles.pair}>
          <LineField label="Tool" isCode {...bound("tool", { list: toolList })} />
          <LineField
            label="With these arguments (optional)"
            isCode
            mistake={mistakeIn(() => readArguments(draft.toolArguments))}
            {...bound("toolArguments", { required: false, placeholder: '{"city": "Oslo"}' })}
          />
        </div>
      );
    case "state_equals":
      return (
        <div className={styles.pair}>
          <LineField label="Path" isCode {...bound("path", { maxLength: LIMITS.path, placeholder: "order.status" })} />
          <LineField
            label="Value, as JSON"
            isCode
            mistake={mistakeIn(() => readState(draft.value))}
            {...bound("value", { placeholder: '"refunded"' })}
          />
        </div>
      );
    case "max_cost":
      return (
        <LineField label="US dollars" {...bound("usd", { type: "number", min: 0, max: LIMITS.amount, step: "any" })} />
      );
    case "max_steps":
      return <LineField label="Steps" {...bound("count", { type: "number", min: 1, max: LIMITS.amount })} />;
    case "no_error":
      return null;
  }
}
