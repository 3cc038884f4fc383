import { Pause, Pencil, Play, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { type AlertDestination, type AlertRule, deleteRule, editRule } from "../../api/alerts";
import { formatMinute, plural } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { Notice } from "../../ui/Notice";
import { useNow } from "../../ui/useNow";
import styles from "./AlertsPage.module.css";
import { DeleteButton } from "./DeleteButton";
import { Group } from "./Group";
import { lagOf } from "./lag";
import { RuleDialog } from "./RuleDialog";
import { useChange } from "./useChange";
import { conditionOf, formatAmount } from "./words";

const STATES = {
  new: { label: "Starting", tone: "neutral" },
  no_data: { label: "No data", tone: "neutral" },
  ok: { label: "Healthy", tone: "success" },
  firing: { label: "Firing", tone: "danger" },
  paused: { label: "Paused", tone: "warning" },
};

interface Props {
  destinations: AlertDestination[];
  mayManage: boolean;
}

export function Rules({ rules, destinations, mayManage }: Props & { rules: AlertRule[] }) {
  const [isAdding, setAdding] = useState(false);
  const lag = lagOf(rules, useNow());
  const firingFirst = rules.toSorted((a, b) => Number(b.state === "firing") - Number(a.state === "firing"));
  return (
    <>
      {lag && <Notice tone="warning">{lag}</Notice>}
      <Group
        title="Rules"
        none={mayManage ? "No rules yet. The p95 latency of turns is a good first one." : "No rules yet."}
        action={
          mayManage && (
            <button type="button" className="button primary" onClick={() => setAdding(true)}>
              <Plus /> New rule
            </button>
          )
        }
      >
        {firingFirst.map((rule) => (
          <RuleRow key={rule.id} rule={rule} destinations={destinations} mayManage={mayManage} />
        ))}
      </Group>
      {isAdding && <RuleDialog destinations={destinations} onClose={() => setAdding(false)} />}
    </>
  );
}

function RuleRow({ rule, destinations, mayManage }: Props & { rule: AlertRule }) {
  const [isEditing, setEditing] = useState(false);
  const isPaused = rule.state === "paused";
  const pausing = useChange(() => editRule(rule.id, { paused: !isPaused }));
  const { label, tone } = STATES[rule.state] ?? STATES.new;
  const told = destinations.filter(({ id }) => rule.destination_ids.includes(id)).map(({ name }) => name);
  const toggle = isPaused ? "Resume" : "Pause";
  return (
    <li>
      <span className="badge" data-tone={tone}>
        {label}
      </span>
      <div>
        <h3>
          {rule.dashboard_path ? (
            <Link to={rule.dashboard_path} title="Open its latest window in the dashboard">
              {rule.name}
            </Link>
          ) : (
            rule.name
          )}
        </h3>
        <p>{conditionOf(rule)}</p>
        <p className="faint">
          {rule.firing_since && `Since ${formatMinute(rule.firing_since)} · `}
          {told.length ? `Tells ${told.join(", ")}` : "Tells nobody"}
        </p>
        {pausing.error && <p role="alert">{pausing.error.message}</p>}
      </div>
      <CurrentValue rule={rule} />
      {mayManage && (
        <div className={styles.actions}>
          <IconButton
            Icon={isPaused ? Play : Pause}
            label={`${toggle} ${rule.name}`}
            title={toggle}
            onClick={() => pausing.mutate()}
          />
          <IconButton Icon={Pencil} label={`Edit ${rule.name}`} title="Edit" onClick={() => setEditing(true)} />
          <DeleteButton
            name={rule.name}
            consequence={`Its history stays.${rule.firing_since ? " Its destinations are told that it was deleted while firing." : ""}`}
            remove={() => deleteRule(rule.id)}
          />
          {isEditing && <RuleDialog rule={rule} destinations={destinations} onClose={() => setEditing(false)} />}
        </div>
      )}
    </li>
  );
}

function CurrentValue({ rule: { metric, value, events, min_events, evaluated_to } }: { rule: AlertRule }) {
  if (evaluated_to === null || events === null) return null;
  const tooFew =
    metric === "silence" ? "waits for a first event" : `${events} of ${plural(min_events, "event")} needed`;
  return (
    <p className={`${styles.value} numerals`} title={`In the window that ended ${formatMinute(evaluated_to)}`}>
      <strong>{formatAmount(metric, value)}</strong>
      {value === null ? tooFew : metric !== "silence" && plural(events, "event")}
    </p>
  );
}
