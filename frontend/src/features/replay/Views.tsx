import { memo } from "react";
import type { ViewProps } from "../views/ViewProps";
import { StepTree, type TimelineProps } from "./StepTree";
import { useCollapsing } from "./useCollapsing";
import { ViewTabs } from "./ViewTabs";

interface Props extends ViewProps, TimelineProps {
  view: string;
  onChange: (change: { view: string }) => void;
  onSelect: (eventId: string, isPassing?: boolean) => void;
}

/** Memoised, so that it is drawn only as often as `current` is given. What is collapsed outlasts a change of view. */
export const Views = memo(function Views({ view, onChange, included, stops, noted, ...shared }: Props) {
  const collapsing = useCollapsing(shared.outline.steps, shared.current, shared.hiddenKinds);
  const timeline = <StepTree {...shared} {...{ collapsing, included, stops, noted }} />;
  return <ViewTabs view={view} onView={(view) => onChange({ view })} shared={shared} timeline={timeline} />;
});
