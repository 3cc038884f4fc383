import { ListFilter } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { AuditEntry } from "../../api/audit";
import { formatCount, formatExactTime } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import styles from "./audit.module.css";
import type { FilterName, SetFilter } from "./useAuditFilters";

const MOST_LINKS = 20;

export function EntryDetails({ entry, setFilter }: { entry: AuditEntry; setFilter: SetFilter }) {
  const { conversation_ids: ids, ...details } = entry.details;

  function filterable(label: string, name: FilterName, value: string) {
    const purpose = `Show only this ${label.toLowerCase()}`;
    return (
      <Fact label={label}>
        <code>{value}</code>
        <IconButton Icon={ListFilter} label={purpose} onClick={() => setFilter(name, value)} />
      </Fact>
    );
  }

  return (
    <dl className={styles.details}>
      <Fact label="Time">{formatExactTime(entry.time)}</Fact>
      {filterable("Actor", "actor", entry.actor)}
      {entry.token_id && filterable("Token", "token_id", entry.token_id)}
      {entry.address && <Fact label="IP address">{entry.address}</Fact>}
      {filterable("Action", "action", entry.action)}
      {filterable("Target", "target", entry.target)}
      {Array.isArray(ids) && (
        <Fact label="Conversations">
          {ids.length === 0 && "None"}
          {ids.slice(0, MOST_LINKS).map((id) => (
            <ConversationLink key={id} id={id} />
          ))}
          {ids.length > MOST_LINKS && `and ${formatCount(ids.length - MOST_LINKS)} more, which an export lists`}
        </Fact>
      )}
      {Object.keys(details).length > 0 && (
        <Fact label="As recorded">
          <code>{JSON.stringify(details)}</code>
        </Fact>
      )}
    </dl>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** By its id alone: the log holds no titles, and the export of an end user spans projects. */
export function ConversationLink({ id, children }: { id: string; children?: ReactNode }) {
  return (
    <Link className="link numerals" to={`/conversations/${id}`}>
      {children} {id.slice(0, 8)}
    </Link>
  );
}
