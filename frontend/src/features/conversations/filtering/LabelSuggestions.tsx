import { useQuery } from "@tanstack/react-query";
import { type Label, labelsQuery } from "../../../api/conversations";
import { useTimeRange } from "../../range/useTimeRange";
import { useProject } from "../../shell/useProject";

/** The busiest values within the time range. */
export function LabelSuggestions({ id, label }: { id: string; label: Label }) {
  const { from, to } = useTimeRange();
  const { data: values } = useQuery(labelsQuery(useProject().project.id, label, from, to));
  return (
    <datalist id={id}>
      {values?.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}
