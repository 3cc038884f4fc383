import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import type { SubmitEvent } from "react";
import { Link } from "react-router";
import { createIngestKey } from "../../api/credentials";
import { may } from "../../api/roles";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { ShownOnce } from "../../ui/ShownOnce";
import styles from "./ConnectPage.module.css";

interface Props {
  project: Project;
  created: string | null;
  onCreate: (key: string) => void;
}

export function IngestKey({ project, created, onCreate }: Props) {
  const creation = useMutation({
    mutationFn: (name: string) => createIngestKey(project.id, { name }),
    onSuccess: ({ key }) => onCreate(key),
  });

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    creation.mutate(String(new FormData(event.currentTarget).get("name")));
  }

  if (!may("manage_project", project))
    return <p>Ask an admin of {project.tenant.name} for this project's ingest key.</p>;
  if (created) {
    return (
      <ShownOnce what="ingest key" secret={created}>
        It is filled in below too.
      </ShownOnce>
    );
  }
  return (
    <>
      <p>
        A key can send to this project and read nothing. If you already have one, use that.{" "}
        <Link className="link" to={`${paths.settings(project.id)}/keys`}>
          Manage keys
        </Link>
      </p>
      <form className={styles.keyForm} onSubmit={submit}>
        <label className="field">
          Key name
          <input className="input" name="name" defaultValue="My agent" required autoComplete="off" />
        </label>
        <button type="submit" className="button primary" disabled={creation.isPending}>
          <KeyRound /> Create ingest key
        </button>
      </form>
      <ErrorNotice error={creation.error} />
    </>
  );
}
