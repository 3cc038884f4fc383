import { useMutation, useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { useNavigate } from "react-router";
import { createErasure, previewErasure, type Subject } from "../../api/erasures";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { Loading } from "../../ui/Placeholder";
import { ConfirmDialog } from "./ConfirmDialog";
import { Preview } from "./Preview";

interface Props {
  project: Project;
  title: string;
  /** Asked once, so that what is erased is what was previewed. */
  subject: (signal: AbortSignal) => Subject | Promise<Subject>;
  onClose: () => void;
}

export function EraseDialog({ project, title, subject, onClose }: Props) {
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
  const erase = useMutation({
    mutationFn: (body: Subject) => createErasure(project.tenant.id, body),
    onSuccess: ({ id }) => navigate(paths.erasure(id), { state: { from: project.id } }),
  });
  return (
    <ConfirmDialog
      title={title}
      action="Erase"
      typed={plan.data && "erase"}
      isPending={erase.isPending}
      error={erase.error ?? plan.error}
      onConfirm={() => plan.data && erase.mutate(plan.data.body)}
      onClose={onClose}
    >
      {plan.data && <Preview preview={plan.data.preview} />}
      {plan.isPending && <Loading />}
    </ConfirmDialog>
  );
}
