import { Eraser } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { may } from "../../api/roles";
import type { Project } from "../../api/types";
import type { Filters } from "../conversations/filters";

const EraseDialog = lazy(async () => ({ default: (await import("./EraseDialog")).EraseDialog }));
const EraseSearchDialog = lazy(async () => ({ default: (await import("./EraseSearchDialog")).EraseSearchDialog }));

export function EraseResults({ project, filters }: { project: Project; filters: Filters }) {
  return (
    <EraseButton project={project} label="Erase these conversations">
      {(close) => <EraseSearchDialog project={project} filters={filters} onClose={close} />}
    </EraseButton>
  );
}

export function EraseConversation({ project, id }: { project: Project; id: string }) {
  const subject = () => ({ conversation_ids: [id] });
  return (
    <EraseButton project={project} label="Erase this conversation">
      {(close) => <EraseDialog project={project} title="Erase this conversation?" subject={subject} onClose={close} />}
    </EraseButton>
  );
}

interface Props {
  project: Project;
  label: string;
  children: (close: () => void) => ReactNode;
}

function EraseButton({ project, label, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  if (!may("erase", project)) return null;
  return (
    <>
      <button type="button" className="button square" aria-label={label} title={label} onClick={() => setOpen(true)}>
        <Eraser />
      </button>
      <Suspense>{isOpen && children(() => setOpen(false))}</Suspense>
    </>
  );
}
