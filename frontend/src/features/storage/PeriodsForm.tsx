import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { projectsQuery } from "../../api/projects";
import { SettingsForm } from "../settings/SettingsForm";
import { type Shortening, ShorteningDialog } from "./ShorteningDialog";

interface Props {
  action: string;
  isReadOnly: boolean;
  isEdited: boolean;
  /** Given if saving would keep anything for less long. The admin then confirms first. */
  shortening: Shortening | null;
  send: () => Promise<unknown>;
  dropEdits: () => void;
  children: ReactNode;
}

export function PeriodsForm({ shortening, send, dropEdits, ...form }: Props) {
  const queryClient = useQueryClient();
  // As it was when asked: saving ends the shortening, and the dialog must outlast that to give the focus back.
  const [asked, setAsked] = useState<Shortening | null>(null);
  const save = useMutation({
    mutationFn: send,
    onSuccess: async () => {
      await queryClient.invalidateQueries(projectsQuery);
      dropEdits();
    },
  });

  function discard() {
    dropEdits();
    save.reset();
  }

  return (
    <>
      <SettingsForm
        {...form}
        save={save}
        problem={asked ? null : save.error?.message}
        onSave={() => (shortening ? setAsked(shortening) : save.mutate())}
        onDiscard={discard}
      />
      {asked && <ShorteningDialog {...asked} onConfirm={() => save.mutateAsync()} onClose={() => setAsked(null)} />}
    </>
  );
}
