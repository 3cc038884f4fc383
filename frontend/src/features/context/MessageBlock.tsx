import type { Source } from "../../api/inspection";
import { ChangeBadge } from "../../ui/diff/ChangeBadge";
import { formatCount, plural } from "../../ui/format";
import { Gradually } from "../../ui/payload/Gradually";
import { StepLink } from "../step/StepLink";
import styles from "./context.module.css";
import { PassageBlock, SourceName } from "./PassageBlock";
import { changeOf, isSetOff, type PromptMessage, tokensOf } from "./prompt";
import { SOURCES, tinted } from "./sources";

/** All of a message, what changed in it, what was removed from it, or what one source put in it. */
type Shows = "all" | "changes" | "removal" | Source;

export function MessageBlock({ message, shows }: { message: PromptMessage; shows: Shows }) {
  const { index, role, sections } = message;
  const change = changeOf(message);
  const alone = sections.length === 1 && !isSetOff(sections[0], message) ? sections[0] : null;
  const wanted = sections.filter((section) =>
    shows === "changes" ? section.change !== "kept" : !(shows in SOURCES) || section.source === shows,
  );
  const number = formatCount(index + 1);
  const place = shows === "removal" ? `From message ${number} of the previous call` : `Message ${number}`;
  return (
    <article className={styles.message} style={tinted(role)} aria-label={place}>
      <header className={styles.label}>
        {(shows === "changes" || shows === "removal") && <ChangeBadge change={change} />}
        <SourceName source={role} label={alone?.label} />
        <span className={styles.measure}>
          {place} · ~{plural(tokensOf(wanted), "token")}
        </span>
        {alone?.event_id && <StepLink eventId={alone.event_id} />}
      </header>
      <Gradually items={wanted} atOnce={30} noun="section">
        {(section, at) => (
          <PassageBlock
            key={at}
            section={section}
            isSetOff={isSetOff(section, message)}
            marksChange={shows === "changes" && change === "changed"}
            isBrief={shows === "changes" || shows === "removal"}
          />
        )}
      </Gradually>
    </article>
  );
}
