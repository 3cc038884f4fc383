import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type Experiment, type Holding, rerunCheckQuery } from "../../../api/experiments";
import form from "../../../ui/FormDialog.module.css";
import { formatClock } from "../../../ui/format";
import { Topic } from "../../../ui/Page";
import { Visible } from "../../../ui/payload/Visible";
import { Snippet } from "../../../ui/Snippet";
import type { Outline } from "../../replay/outline";
import { Concerns } from "../planning/Concerns";
import { canBeNamed, EXAMPLE_COMMAND, launchCommand } from "./command";
import styles from "./running.module.css";
import { useAgentCommand } from "./useAgentCommand";

interface Props {
  experiment: Experiment;
  hold: Holding;
  code: string;
  outline: Outline;
}

export function Launch({ experiment: { project_id, parent_id, expires_at }, hold, code, outline }: Props) {
  const check = useQuery(rerunCheckQuery(parent_id, hold));
  const [command, setCommand] = useAgentCommand(project_id);
  const [allowed, setAllowed] = useState<string[]>([]);
  const [isForced, setForced] = useState(false);
  const { tools: recorded = [], concerns = [] } = check.data ?? {};
  const tools = [...new Set([...recorded, ...concerns.flatMap(({ tool }) => tool ?? [])])].filter(canBeNamed);
  const liveTools = tools.filter((tool) => allowed.includes(tool));

  return (
    <Topic
      title="Run this where your agent is"
      lead={`It works once, until ${formatClock(expires_at)}, and needs no Playhead token or key.`}
    >
      <div className={styles.launch}>
        <label className={`field ${styles.command}`}>
          The command that starts your agent, on the same input as before
          <input
            className="input"
            placeholder={EXAMPLE_COMMAND}
            spellCheck={false}
            autoCapitalize="none"
            value={command}
            onChange={({ target }) => setCommand(target.value)}
          />
        </label>
        {tools.length > 0 && (
          <fieldset className={styles.tools}>
            <legend>Tools that may run live</legend>
            <p className="faint">
              A tool call that is not in the recording stops the run, unless its tool is ticked here. Then it really
              runs, side effects and all. For one that is not listed, add <code>--allow-live NAME</code>.
            </p>
            <div className={form.choices}>
              {tools.map((tool) => (
                <label key={tool}>
                  <input
                    type="checkbox"
                    checked={allowed.includes(tool)}
                    onChange={({ target }) =>
                      setAllowed(target.checked ? [...allowed, tool] : allowed.filter((other) => other !== tool))
                    }
                  />
                  <code>
                    <Visible>{tool}</Visible>
                  </code>
                </label>
              ))}
            </div>
          </fieldset>
        )}
        <Concerns check={check} outline={outline} />
        {concerns.some(({ is_blocking }) => is_blocking) && (
          <div className={form.choices}>
            <label>
              <input type="checkbox" checked={isForced} onChange={({ target }) => setForced(target.checked)} />
              <span>
                Run it even so, with <code>--force</code>
              </span>
            </label>
          </div>
        )}
        <Snippet
          what="command"
          code={launchCommand({ code, origin: location.origin, liveTools, isForced, command })}
          isPlain
        />
      </div>
      <p className="faint">
        To spare yourself the copying, leave <code>playhead runner -- {command.trim() || EXAMPLE_COMMAND}</code> running
        there, with your API token. Branches then start at a click.
      </p>
    </Topic>
  );
}
