import { useQuery } from "@tanstack/react-query";
import { type ComponentProps, useId, useState } from "react";
import type { AuditFilters } from "../../api/audit";
import { membersQuery } from "../../api/members";
import { codeInWords } from "../../ui/format";
import { Select } from "../../ui/Select";
import { ProjectOptions } from "../tenant/ProjectOptions";
import { useTenant } from "../tenant/useTenant";
import styles from "./audit.module.css";
import { ACTIONS, kindOf } from "./sentences";
import type { SetFilter } from "./useAuditFilters";

const KINDS = [...new Set(ACTIONS.map(kindOf))].sort();
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;

export function FilterFields({ filters, setFilter }: { filters: AuditFilters; setFilter: SetFilter }) {
  const { data: members } = useQuery(membersQuery(useTenant().tenant.id));
  const actors = useId();
  return (
    <search className={styles.filters}>
      <TypedFilter
        label="Actor"
        placeholder="Anyone"
        list={actors}
        applied={filters.actor ?? ""}
        onApply={(actor) => setFilter("actor", actor)}
      />
      <datalist id={actors}>
        {members?.map(({ email }) => (
          <option key={email} value={email} />
        ))}
        <option value="command line" />
      </datalist>
      <Select label="Action" value={filters.action ?? ""} onChange={(action) => setFilter("action", action)}>
        <option value="">All actions</option>
        {KINDS.map((kind) => (
          <optgroup key={kind} label={codeInWords(kind)}>
            <option value={kind}>{codeInWords(kind)}: any</option>
            {ACTIONS.filter((action) => kindOf(action) === kind).map((action) => (
              <option key={action} value={action}>
                {codeInWords(action.replace(".", ": "))}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
      <Select label="Project" value={filters.project_id ?? ""} onChange={(id) => setFilter("project_id", id)}>
        <ProjectOptions />
      </Select>
      <TypedFilter
        label="Target"
        placeholder="An id, or a replay's link"
        applied={filters.target ?? ""}
        onApply={(text) => setFilter("target", text.match(UUID)?.at(-1) ?? text)}
      />
    </search>
  );
}

interface Props extends ComponentProps<"input"> {
  label: string;
  applied: string;
  onApply: (text: string) => void;
}

/** Applies on Enter or on leaving it, since the server matches only whole values. */
function TypedFilter({ label, applied, onApply, ...input }: Props) {
  const [typed, setTyped] = useState<string | null>(null);

  function apply(text: string | null) {
    if (text !== null && text.trim() !== applied) onApply(text.trim());
    setTyped(null);
  }

  return (
    <label className="field">
      {label}
      <input
        {...input}
        className="input"
        autoComplete="off"
        spellCheck={false}
        value={typed ?? applied}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => apply(typed)}
        onKeyDown={({ key }) => key === "Enter" && apply(typed)}
      />
    </label>
  );
}
