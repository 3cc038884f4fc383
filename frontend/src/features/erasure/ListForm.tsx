import { Upload, X } from "lucide-react";
import { useRef, useState } from "react";
import type { Project } from "../../api/types";
import { Choice } from "./Choice";
import styles from "./erasure.module.css";
import { type Kind, ListReading } from "./ListReading";

export function ListForm({ project }: { project: Project }) {
  const [kind, setKind] = useState<Kind>("user_ids");
  const [pasted, setPasted] = useState("");
  const [list, setList] = useState<{ file: Blob; key: number } | null>(null);
  const picker = useRef<HTMLInputElement>(null);
  const fileName = list?.file instanceof File ? list.file.name : null;
  const read = (file: Blob | undefined) => file && setList({ file, key: performance.now() });

  function edit(text: string) {
    setPasted(text);
    setList(null);
  }

  return (
    <>
      {fileName === null && (
        <label className="field">
          Paste ids
          <textarea
            className={`input ${styles.pasted}`}
            value={pasted}
            spellCheck={false}
            onChange={(event) => edit(event.target.value)}
          />
        </label>
      )}
      <div className={styles.row}>
        <Choice<Kind>
          label="The list names"
          value={kind}
          onChange={setKind}
          options={[
            ["user_ids", "End users"],
            ["external_ids", "Conversations of this project, by the ids that were sent"],
            ["conversation_ids", "Conversations, by Playhead's ids"],
          ]}
        />
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            read(target.files?.[0]);
            target.value = "";
          }}
        />
        <button type="button" className="button" onClick={() => picker.current?.click()}>
          <Upload className="faint" /> Choose a file
        </button>
        {fileName === null ? (
          <button type="button" className="button" disabled={!pasted.trim()} onClick={() => read(new Blob([pasted]))}>
            Read the list
          </button>
        ) : (
          <button type="button" className="button" onClick={() => setList(null)}>
            <X className="faint" /> Remove the file
          </button>
        )}
      </div>
      {list && <ListReading key={`${list.key} ${kind}`} project={project} kind={kind} file={list.file} />}
    </>
  );
}
