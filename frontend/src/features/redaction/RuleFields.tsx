import { Plus, X } from "lucide-react";
import { Topic } from "../../ui/Page";
import type { Draft } from "./draft";
import styles from "./redaction.module.css";

const MOST_PATTERNS = 50;
const BUILT_IN = [
  { rule: "email", label: "Email addresses", hint: "ann@example.com" },
  { rule: "phone", label: "Phone numbers", hint: "+44 20 7946 0958, (415) 555-0132" },
  { rule: "card", label: "Card numbers", hint: "With a known issuer and a valid check digit" },
  { rule: "api_key", label: "API keys", hint: "Known prefixes, bearer tokens, JWTs, private keys" },
] as const;

interface Props {
  draft: Draft;
  edit: (change: Partial<Draft>) => void;
}

export function RuleFields({ draft, edit }: Props) {
  return (
    <>
      <Topic
        title="Built-in rules"
        lead={
          <>
            The ids of the conversation and the end user, such as <code>user.id</code>, are kept and shown even if they
            are email addresses: grouping, look-up and erasure need them. Anywhere else, the same text is redacted.
          </>
        }
      >
        <div className={styles.switches}>
          {BUILT_IN.map(({ rule, label, hint }) => (
            <label key={rule}>
              <input
                type="checkbox"
                checked={draft[rule]}
                onChange={({ target }) => edit({ [rule]: target.checked })}
              />
              {label}
              <small>{hint}</small>
            </label>
          ))}
        </div>
      </Topic>
      <Topic title="Your own patterns" lead="Regular expressions in RE2 syntax. The name appears in the replacement.">
        <Patterns draft={draft} edit={edit} />
      </Topic>
      <Topic
        title="Named attributes"
        lead={
          <>
            Their whole value is replaced, as is that of a JSON key with the name. One on each line; <code>*</code>{" "}
            stands for anything.
          </>
        }
      >
        <textarea
          className={`input ${styles.lines}`}
          aria-label="Attribute names"
          rows={2}
          spellCheck={false}
          placeholder="e.g. *password"
          value={draft.attributes}
          onChange={({ target }) => edit({ attributes: target.value })}
        />
      </Topic>
    </>
  );
}

function Patterns({ draft: { patterns }, edit }: Props) {
  return (
    <div className={styles.patterns}>
      {patterns.map((own, row) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has no state, and no id but its place
        <div key={row}>
          {(["name", "pattern"] as const).map((field) => (
            <input
              key={field}
              className="input"
              aria-label={`${field === "name" ? "Name of pattern" : "Pattern"} ${row + 1}`}
              placeholder={field === "name" ? "e.g. order number" : String.raw`e.g. ORD-\d{6}`}
              spellCheck={false}
              value={own[field]}
              onChange={({ target }) =>
                edit({ patterns: patterns.map((one) => (one === own ? { ...own, [field]: target.value } : one)) })
              }
            />
          ))}
          <button
            type="button"
            className="button quiet"
            aria-label={`Remove pattern ${row + 1}`}
            onClick={() => edit({ patterns: patterns.filter((one) => one !== own) })}
          >
            <X />
          </button>
        </div>
      ))}
      <button
        type="button"
        className="button"
        disabled={patterns.length >= MOST_PATTERNS}
        onClick={() => edit({ patterns: [...patterns, { name: "", pattern: "" }] })}
      >
        <Plus /> Add a pattern
      </button>
    </div>
  );
}
