import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type FormEvent, useState } from "react";
import { exportEndUser } from "../../api/erasures";
import type { Project } from "../../api/types";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Notice } from "../../ui/Notice";
import { saveFile } from "../../ui/saveFile";
import { EraseDialog } from "./EraseDialog";
import styles from "./erasure.module.css";

export function EndUserForm({ project }: { project: Project }) {
  const [typed, setTyped] = useState("");
  const [isAsking, setAsking] = useState(false);
  const user_id = typed.trim();
  const save = useMutation({
    mutationFn: async () => saveFile(await exportEndUser(project.tenant.id, user_id), "end-user.zip"),
  });

  function edit(text: string) {
    setTyped(text);
    if (!save.isPending) save.reset();
  }

  function ask(event: FormEvent) {
    event.preventDefault();
    setAsking(true);
  }

  return (
    <>
      <form className={styles.row} onSubmit={ask}>
        <label className="field">
          End user's id
          <input
            className="input"
            value={typed}
            autoComplete="off"
            spellCheck={false}
            onChange={(event) => edit(event.target.value)}
          />
        </label>
        <button type="button" className="button" disabled={!user_id} onClick={() => save.isPending || save.mutate()}>
          <Download className="faint" /> {save.isPending ? "Exporting…" : "Export"}
        </button>
        <button type="submit" className="button" disabled={!user_id}>
          Preview erasure
        </button>
      </form>
      <ErrorNotice error={save.error} outcome="Nothing was saved." />
      {save.isSuccess && (
        <Notice tone="success" role="status">
          Saved. Read its manifest.json before you pass it on: it names what is missing, and the conversations that
          other end users took part in.
        </Notice>
      )}
      {isAsking && (
        <EraseDialog
          project={project}
          title={`Erase the end user “${user_id}”?`}
          subject={() => ({ user_id })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
