import { useState } from "react";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { Arrival } from "./Arrival";
import styles from "./ConnectPage.module.css";
import { IngestKey } from "./IngestKey";
import { Instructions } from "./Instructions";
import { RecentTrouble } from "./RecentTrouble";
import { KEY_PLACEHOLDER } from "./snippets";

export function ConnectPage() {
  const { project, stats } = useProject();
  const [createdKey, setCreatedKey] = useState<string | null>(null);
  useTitle("Connect", project.name);
  return (
    <Page
      title="Connect an agent"
      lead={`Send its spans to ${project.name}, and replay every conversation step by step.`}
    >
      {project.is_demo && (
        <Notice tone="warning">This project holds demo data. Switch to another for your own agent.</Notice>
      )}
      {stats && <Arrival project={project} stats={stats} holdsKey={createdKey !== null} />}
      {stats?.conversations === 0 && <RecentTrouble project={project} />}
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
    </Page>
  );
}
