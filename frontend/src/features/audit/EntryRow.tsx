import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import type { AuditEntry } from "../../api/audit";
import { paths } from "../../paths";
import { formatClock, formatExactTime } from "../../ui/format";
import { projectName, useTenant } from "../tenant/useTenant";
import styles from "./audit.module.css";
import { ConversationLink, EntryDetails } from "./EntryDetails";
import { isAboutAConversation, sentenceOf } from "./sentences";
import type { SetFilter } from "./useAuditFilters";

export function EntryRow({ entry, setFilter }: { entry: AuditEntry; setFilter: SetFilter }) {
  const { projects } = useTenant();
  const [isOpen, setOpen] = useState(false);
  const { time, actor, action, target, project_id, token_id } = entry;
  const nameOf = (id: string) => projectName(id, projects);
  const namesProject = action === "project.created" || action === "project.deleted";
  return (
    <li className={styles.entry}>
      <time className="numerals faint" dateTime={time} title={formatExactTime(time)}>
        {formatClock(time)}
      </time>
      <p>
        <strong>{actor === "command line" ? "The command line" : actor}</strong> {sentenceOf(entry, nameOf)}{" "}
        {isAboutAConversation(entry) && <ConversationLink id={target}>conversation</ConversationLink>}{" "}
        {project_id && !namesProject && <span className="faint">in {nameOf(project_id)} </span>}
        {action === "erasure.requested" && (
          <Link className="link" to={paths.erasure(target)}>
            See the erasure
          </Link>
        )}{" "}
        {token_id && <span className="badge">API token</span>}{" "}
        {action === "login.failed" && (
          <span className="badge" data-tone="warning">
            Refused
          </span>
        )}
      </p>
      <button
        type="button"
        className="button quiet small square"
        aria-label="Details"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronDown />
      </button>
      {isOpen && <EntryDetails entry={entry} setFilter={setFilter} />}
    </li>
  );
}
