import { Check, CircleHelp, CircleSlash, Scissors } from "lucide-react";
import type { DocumentUse } from "../../../api/inspection";
import { formatCount } from "../../../ui/format";
import { StepLink } from "../StepLink";
import styles from "./kinds.module.css";

const FATES = {
  whole: { label: "Reached a prompt whole", short: "reached a prompt whole", Icon: Check, tone: "success" },
  cut: { label: "Reached a prompt cut short", short: "cut", Icon: Scissors, tone: "warning" },
  unused: { label: "Never reached a prompt", short: "never used", Icon: CircleSlash, tone: "neutral" },
  unknown: { label: "Not known if it reached a prompt", short: "not known", Icon: CircleHelp, tone: "neutral" },
};

export function DocumentFate({ fate }: { fate: DocumentUse }) {
  const { label, Icon, tone } = FATES[fate.use];
  return (
    <p className={styles.origin}>
      <span className="badge" data-tone={tone}>
        <Icon /> {label}
      </span>
      {fate.event_id && (
        <StepLink eventId={fate.event_id} tab="context">
          See it in the prompt
        </StepLink>
      )}
    </p>
  );
}

export function countFates(fates: DocumentUse[]): string[] {
  return Object.entries(FATES).flatMap(([name, { short }]) => {
    const count = fates.filter(({ use }) => use === name).length;
    return count > 0 ? `${formatCount(count)} ${short}` : [];
  });
}
