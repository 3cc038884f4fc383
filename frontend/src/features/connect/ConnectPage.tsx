import { useState } from "react";
import { Notice } from "../../ui/Notice";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { Arrival } from "./Arrival";
import styles from "./ConnectPage.module.css";
import { IngestKey } from "./IngestKey";
import { Instructions } from "./Instructions";
import { KEY_PLACEHOLDER } from "./snippets";

export function ConnectPage() {
  const { project, stats } = useProject();
  const [createdKey, setCreatedKey] = useState<string | null>(null);
  useTitle("Connect", project.name);
  return (
    <div className={styles.scroller}>
      <div className={styles.page}>
        <header>
          <h1>Connect an agent</h1>
          <p>Send its spans to {project.name}, and replay every conversation step by step.</p>
        </header>
        {project.is_demo && (
          <Notice tone="warning">This project holds demo data. Switch to another for your own agent.</Notice>
        )}
        {stats && <Arrival project={project} stats={stats} />}
        <ol className={styles.stages}>
          <li>
            <h2>Get an ingest key</h2>
            <IngestKey project={project} created={createdKey} onCreate={setCreatedKey} />
          </li>
          <li>
            <h2>Send a conversation</h2>
            <Instructions ingestKey={createdKey ?? KEY_PLACEHOLDER} />
          </li>
        </ol>
      </div>
    </div>
  );
}
