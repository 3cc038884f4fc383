import { Diamond, Radio } from "lucide-react";
import type { Conversation } from "../../api/types";
import { Cost } from "../../ui/Cost";
import { formatCount } from "../../ui/format";
import { useShortcuts } from "../../ui/useShortcuts";
import { describeBreakpoint } from "./breakpoints";
import styles from "./PlayerBar.module.css";
import { NOTHING_YET } from "./totals";
import type { Player } from "./usePlayer";

export function SoFar({ player: { totals, current }, conversation }: { player: Player; conversation: Conversation }) {
  const { tokens, cost_usd, unpriced_calls } = totals[current?.index ?? -1] ?? NOTHING_YET;
  // The server also knows which calls are priced by the step around them.
  const unpriced = Math.min(unpriced_calls, conversation.unpriced_calls);
  return (
    <dl className={`numerals ${styles.soFar}`} title="Up to and including this step">
      <dt>Tokens so far</dt>
      <dd>{formatCount(tokens)}</dd>
      <dt>
        Cost<span className="for-screen-readers"> so far</span>
      </dt>
      <dd>
        <Cost of={{ cost_usd, unpriced_calls: unpriced }} />
      </dd>
    </dl>
  );
}

function troubleOf({ search, included, playback }: Player): string | null {
  if (search.error) return `Text breakpoints are not working. ${search.error.message}`;
  if (included.length === 0) return "No step is of the chosen kinds";
  return playback.isPlaying && search.isPending ? "Looking for the breakpoint's text…" : null;
}

export function PlayerStatus({ player }: { player: Player }) {
  const { playback, isLive } = player;
  useShortcuts({ l: playback.follow });
  const stop = playback.stoppedBy && `Stopped on ${playback.stoppedBy.map(describeBreakpoint).join(" and ")}`;
  const trouble = troubleOf(player);
  return (
    <div className={styles.status}>
      <p role="status">
        {(stop || trouble) && (
          <span className="badge" data-tone={stop ? "info" : "warning"} title={stop ?? trouble ?? undefined}>
            {stop && <Diamond />} <span className="one-line">{stop ?? trouble}</span>
          </span>
        )}
      </p>
      {isLive && (
        <button
          type="button"
          className="badge"
          data-tone={playback.isWaiting ? "success" : "neutral"}
          aria-keyshortcuts="L"
          title="Go to the last step, and play new ones as they arrive (L)"
          onClick={playback.isWaiting ? playback.pause : playback.follow}
        >
          <Radio /> {playback.isWaiting ? "Following live" : "Follow live"}
        </button>
      )}
    </div>
  );
}
