import { Plus } from "lucide-react";
import { KindIcon } from "../../../ui/KindIcon";
import { RemoveButton } from "../../../ui/RemoveButton";
import { type AnswerDraft, type CallDraft, withNewCall } from "./answers";
import styles from "./editing.module.css";
import { ValueField } from "./ValueField";

export function AnswerEditor({ draft, onChange }: { draft: AnswerDraft; onChange: (draft: AnswerDraft) => void }) {
  const change = (call: CallDraft, to: Partial<CallDraft>) =>
    onChange({ ...draft, calls: draft.calls.map((other) => (other === call ? { ...call, ...to } : other)) });
  return (
    <div className={styles.editor}>
      <ValueField
        label="Text of the answer"
        draft={{ format: "text", text: draft.text }}
        onChange={({ text }) => onChange({ ...draft, text })}
      />
      {draft.calls.map((call, at) => (
        <ValueField
          key={call.key}
          label={`Arguments of tool call ${at + 1}`}
          heading={
            <span className={styles.call}>
              <KindIcon kind="tool.call" /> Calls
              <input
                className="input"
                aria-label={`Tool of tool call ${at + 1}`}
                placeholder="Name of a tool"
                spellCheck={false}
                value={call.name}
                onChange={({ target }) => change(call, { name: target.value })}
              />
              with
            </span>
          }
          actions={
            <RemoveButton
              what={`tool call ${at + 1}`}
              onClick={() => onChange({ ...draft, calls: draft.calls.filter((other) => other !== call) })}
            />
          }
          draft={call.arguments}
          onChange={(typed) => change(call, { arguments: typed })}
        />
      ))}
      <button type="button" className="button small" onClick={() => onChange(withNewCall(draft))}>
        <Plus /> Add a tool call
      </button>
    </div>
  );
}
