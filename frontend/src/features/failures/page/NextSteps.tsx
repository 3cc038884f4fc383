import { useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { type Failure, type Run, runsQuery } from "../../../api/failures";
import { itemsOf } from "../../../api/paging";
import { paths } from "../../../paths";
import { Topic } from "../../../ui/Page";
import { Snippet } from "../../../ui/Snippet";
import { EXAMPLE_COMMAND } from "../../experiments/running/command";
import { useAgentCommand } from "../../experiments/running/useAgentCommand";
import styles from "../failures.module.css";
import { standingOf } from "../looks";
import { LineField } from "../TextField";
import { bisectCommand, EXAMPLE_CHECK, regressionCommand, takesCheck, verifyCommand } from "./commands";

function passes({ purpose, result }: Run): boolean {
  return purpose === "experiment" && result?.outcome === "pass";
}

export function NextSteps({ failure }: { failure: Failure }) {
  const { project_id, conversation_id, validator } = failure;
  const [command, setCommand] = useAgentCommand(project_id);
  const [check, setCheck] = useState("");
  const { data } = useInfiniteQuery(runsQuery(failure));
  const typed = { command, check };
  const standing = standingOf(failure);
  const needsPerson = validator?.type === "person";
  const passing = itemsOf(data?.pages ?? []).filter(passes);
  // Once one change is known to be enough, there is nothing to narrow down.
  const combined =
    passing.every(({ changes }) => changes !== 1) && passing.find((run) => run.changes > 1 && run.has_branch);

  return (
    <Topic title="What to do next">
      <ol className={styles.steps}>
        {standing === "open" && data && passing.length === 0 && (
          <Step title="Find the cause.">
            <Link className="link" to={paths.replay(project_id, conversation_id)}>
              Open the original
            </Link>
            , select a step that looks wrong, and branch from it. Each experiment is listed below.
          </Step>
        )}
        {standing === "open" && combined && !needsPerson && (
          <Step title="Narrow it down." what="bisect command" code={bisectCommand(failure, combined, typed)}>
            An experiment passes with {combined.changes} changes together. This finds which of them it needs.
          </Step>
        )}
        {standing !== "verified" && (
          <Step
            title={standing === "open" ? "Fix your agent, and verify it." : "Fix it again, and verify it."}
            what="verify command"
            code={verifyCommand(failure, typed)}
          >
            Nothing is held: models are called and tools run, with their side effects.
            {needsPerson && " Then give your verdict below."} A pass leaves a proof.
          </Step>
        )}
        {standing === "verified" && (
          <Step title="Keep it fixed." what="regression command" code={regressionCommand(failure, typed)}>
            {needsPerson ? (
              "This writes a pytest test that replays the proof, since no test can give a person’s verdict."
            ) : (
              <>
                This writes a pytest test that reports here. With <code>--offline</code> it writes a replay, which needs
                no service and no key. <code>playhead regression run</code> runs them all.
              </>
            )}
          </Step>
        )}
      </ol>
      <div className={styles.typed}>
        <LineField
          label="The command that starts your agent"
          isCode
          value={command}
          onChange={setCommand}
          attributes={{ placeholder: EXAMPLE_COMMAND }}
        />
        {takesCheck(failure) && (
          <LineField
            label={validator ? "Your test command" : "A test command (optional)"}
            isCode
            value={check}
            onChange={setCheck}
            attributes={{ placeholder: EXAMPLE_CHECK }}
          />
        )}
      </div>
      <p className="faint">
        Run it where your agent is, with <code>PLAYHEAD_URL</code> and your <code>PLAYHEAD_API_TOKEN</code> set
        {validator?.type === "judge" && (
          <>
            , and the judge’s key in <code>PLAYHEAD_JUDGE_API_KEY</code>
          </>
        )}
        .
      </p>
    </Topic>
  );
}

function Step({ title, what, code, children }: { title: string; what?: string; code?: string; children: ReactNode }) {
  return (
    <li>
      <p>
        <strong>{title}</strong> {children}
      </p>
      {what && code && <Snippet what={what} code={code} isPlain />}
    </li>
  );
}
