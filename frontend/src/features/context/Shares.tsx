import type { ContextWindow, Source } from "../../api/inspection";
import { formatCount, plural } from "../../ui/format";
import { Section } from "../step/Section";
import { formatShare, tokensOf } from "./prompt";
import styles from "./Shares.module.css";
import { SOURCES, tinted } from "./sources";

/** Beyond the error of the estimate. */
const FAR_MORE = { times: 2, tokens: 200 };

interface Props {
  shares: ContextWindow["shares"];
  reportedTokens: number | null;
  only: Source | null;
  onOnly: (source: Source | null) => void;
}

export function Shares({ shares, reportedTokens, only, onOnly }: Props) {
  const present = Object.keys(SOURCES).flatMap((name) =>
    shares.filter(({ source, tokens }) => source === name && tokens > 0),
  );
  const reported =
    reportedTokens === null ? "No count was reported." : `The call reported ${formatCount(reportedTokens)} in.`;
  return (
    <Section title="Share of tokens" note={`An estimate: about ${plural(tokensOf(shares), "token")}. ${reported}`}>
      <div className={styles.bar} aria-hidden>
        {present.map(({ source, tokens }) => (
          <span
            key={source}
            style={{ ...tinted(source), flexGrow: tokens }}
            title={SOURCES[source].label}
            data-dimmed={only !== null && only !== source}
          />
        ))}
      </div>
      <div className={styles.legend}>
        {present.map(({ source, tokens, share }) => {
          const { label, Icon } = SOURCES[source];
          return (
            <button
              key={source}
              type="button"
              style={tinted(source)}
              title={only === source ? "Show every source" : "Show only this source below"}
              aria-pressed={only === source}
              onClick={() => onOnly(only === source ? null : source)}
            >
              <Icon /> <span>{label}</span> <strong>{formatShare(share)}</strong>{" "}
              <span className="faint">~{formatCount(tokens)}</span>
            </button>
          );
        })}
      </div>
      {reportedTokens !== null && reportedTokens > FAR_MORE.times * tokensOf(shares) + FAR_MORE.tokens && (
        <p className={styles.remark}>
          The call reported far more than the recorded text, so tool definitions, media or history may have been sent
          too.
        </p>
      )}
    </Section>
  );
}
