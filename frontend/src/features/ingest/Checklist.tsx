import { Link } from "react-router";
import { paths } from "../../paths";
import { Topic } from "../../ui/Page";
import styles from "./IngestPage.module.css";

export function Checklist({ projectId }: { projectId: string }) {
  return (
    <Topic
      title="If nothing arrives"
      lead="A request that never reaches the server leaves no mark here. Check these at the sender."
    >
      <dl className={styles.checks}>
        <dt>Address</dt>
        <dd>
          It must reach <code>{window.location.origin}</code> from where it runs. In a container, <code>localhost</code>{" "}
          is the container itself.
        </dd>
        <dt>Protocol</dt>
        <dd>
          HTTP and gRPC have a port each, and many exporters choose gRPC by default. For the address above, set{" "}
          <code>OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf</code>.
        </dd>
        <dt>Key</dt>
        <dd>
          The ingest key decides the project: with another project's key, the spans are there.{" "}
          <Link className="link" to={paths.connect(projectId)}>
            Get a key
          </Link>
          .
        </dd>
        <dt>Exporter</dt>
        <dd>
          Instrumentation must be set up before the agent runs, with an OTLP exporter. <code>OTEL_SDK_DISABLED</code>{" "}
          and <code>OTEL_TRACES_SAMPLER</code> can drop every span.
        </dd>
        <dt>Flush</dt>
        <dd>
          Spans are sent in batches, a few seconds after they end. A short script or a serverless function must flush
          before it exits.
        </dd>
      </dl>
    </Topic>
  );
}
