import type { Event } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { stepName } from "../../ui/stepName";
import type { Step } from "./outline";
import { StepLink } from "./StepLink";

interface Props {
  step: Step;
  shown: Event;
  onSelect: (eventId: string) => void;
}

export function DuplicatesNote({ step, shown, onSelect }: Props) {
  const others = [step.event, ...step.duplicates].filter((event) => event !== shown);
  if (others.length === 0) return null;
  return (
    <Notice tone="neutral">
      {shown === step.event ? "This model call counts once, but was also recorded as" : "This is a duplicate of"}
      {others.map((event, at) => (
        <span key={event.id}>
          {at > 0 ? " and " : " "}
          <StepLink eventId={event.id} onSelect={onSelect}>
            {stepName(event)}
          </StepLink>
        </span>
      ))}
      .
    </Notice>
  );
}
