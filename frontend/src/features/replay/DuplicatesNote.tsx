import { Link } from "react-router";
import type { Event } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { stepName } from "../../ui/stepName";
import type { Step } from "./outline";
import { useReplayAddress } from "./useReplayAddress";

export function DuplicatesNote({ step, shown }: { step: Step; shown: Event }) {
  const { linkTo } = useReplayAddress();
  const others = [step.event, ...step.duplicates].filter((event) => event !== shown);
  if (others.length === 0) return null;
  return (
    <Notice tone="neutral">
      {shown === step.event ? "This model call counts once, but was also recorded as" : "This is a duplicate of"}
      {others.map((event, at) => (
        <span key={event.id}>
          {at > 0 ? " and " : " "}
          <Link className="link" {...linkTo(event.id)}>
            {stepName(event)}
          </Link>
        </span>
      ))}
      .
    </Notice>
  );
}
