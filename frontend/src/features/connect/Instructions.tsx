import { useState } from "react";
import { Snippet } from "../../ui/Snippet";
import { Tabs } from "../../ui/Tabs";
import styles from "./ConnectPage.module.css";
import { DEFAULT_GRPC_PORT, grpcSnippet, httpSnippet, INSTALL, pythonSnippet } from "./snippets";

const WAYS = { python: "Python SDK", http: "OTLP/HTTP", grpc: "OTLP/gRPC" };

export function Instructions({ ingestKey }: { ingestKey: string }) {
  const [way, setWay] = useState<keyof typeof WAYS>("python");
  const { origin } = window.location;
  return (
    <div>
      <Tabs label="Ways to connect" tabs={WAYS} selected={way} onSelect={setWay} panelClass={styles.way}>
        {way === "python" ? (
          <>
            <p>Install the SDK from where you got Playhead. It is not on PyPI.</p>
            <Snippet what="install command" code={INSTALL} />
            <p>Then record a first conversation.</p>
            <Snippet what="Python code" code={pythonSnippet(origin, ingestKey)} marked={ingestKey} />
          </>
        ) : (
          <>
            <p>Any OpenTelemetry exporter, in any language, reads these variables.</p>
            <Snippet
              what="environment variables"
              code={(way === "http" ? httpSnippet : grpcSnippet)(origin, ingestKey)}
              marked={ingestKey}
            />
            {way === "grpc" && (
              <p>
                {DEFAULT_GRPC_PORT} is the default port. Change it if the server was started with{" "}
                <code>--grpc-port</code>.
              </p>
            )}
            <p>
              Set the span attribute <code>gen_ai.conversation.id</code> to join turns into a conversation, and{" "}
              <code>user.id</code> to name its end user.
            </p>
          </>
        )}
      </Tabs>
    </div>
  );
}
