import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";
import { useNavigate } from "react-router";
import { createErasure, previewErasure, type Subject } from "../../api/erasures";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Loading } from "../../ui/Placeholder";
import { Preview } from "./Preview";

interface Props {
  project: Project;
  title: string;
  /** Asked once, so that what is erased is what was previewed. */
  subject: (signal: AbortSignal) => Subject | Promise<Subject>;
  onClose: () => void;
  children?: ReactNode;
}

export function EraseDialog({ project, title, subject, onClose, children }: Props) {
  const navigate = useNavigate();
  const plan = useQuery({
    queryKey: ["erasure preview", useId()],
    queryFn: async ({ signal }) => {
      const body = await subject(signal);
      return { body, preview: await previewErasure(project.tenant.id, body, signal) };
    },
    staleTime: Infinity,
    gcTime: 0,
  });

  async function erase(body: Subject) {
    const { id } = await createErasure(project.tenant.id, body);
    await navigate(paths.erasure(id), { state: { from: project.id } });
  }

  return (
    <ConfirmDialog
      title={title}
      action="Erase"
      typed="erase"
      onConfirm={plan.data && (() => erase(plan.data.body))}
      onClose={onClose}
    >
      {plan.isPending && <Loading />}
      {plan.data && <Preview preview={plan.data.preview} />}
      <ErrorNotice error={plan.error} />
      {children}
    </ConfirmDialog>
  );
}
