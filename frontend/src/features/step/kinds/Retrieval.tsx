import type { DocumentUse } from "../../../api/inspection";
import type { EventDetail, RetrievedDocument } from "../../../api/types";
import { formatCount } from "../../../ui/format";
import { Clamp } from "../../../ui/payload/Clamp";
import { Gradually } from "../../../ui/payload/Gradually";
import { isFields, without } from "../../../ui/payload/json";
import { Text } from "../../../ui/payload/Text";
import { Visible } from "../../../ui/payload/Visible";
import { LinksFailed } from "../LinksFailed";
import { Absent, Card, Section, ValueSection } from "../Section";
import { useLinks } from "../surroundings";
import { Details } from "./Details";
import { countFates, DocumentFate } from "./DocumentFate";
import { Exchange } from "./Exchange";
import styles from "./kinds.module.css";
import { QuerySection } from "./QuerySection";

export function Retrieval({ detail }: { detail: EventDetail }) {
  const { input, output, documents } = detail;
  const links = useLinks(detail.id);
  const fates = links.data?.documents ?? [];
  if (documents === null) return <Exchange detail={detail} />;
  const extras = isFields(output) && "documents" in output ? output : {};
  const candidates = typeof extras.candidate_count === "number" ? extras.candidate_count : null;
  const note = formatCount(documents.length) + (candidates === null ? "" : ` of ${formatCount(candidates)} candidates`);
  return (
    <>
      <QuerySection input={input} />
      <Section title="Documents" note={[note, ...countFates(fates)].join(" · ")} copies={documents}>
        {documents.length === 0 && <Absent>Nothing was found.</Absent>}
        <LinksFailed links={links} what="Whether they reached a prompt" />
        <Gradually items={documents} atOnce={20} noun="document">
          {(document, at) => <DocumentCard key={at} document={document} rank={at + 1} fate={fates[at]} />}
        </Gradually>
      </Section>
      <ValueSection title="Other output" value={without(extras, "documents", "candidate_count")} />
    </>
  );
}

function DocumentCard({ document, rank, fate }: { document: RetrievedDocument; rank: number; fate?: DocumentUse }) {
  const { id, content, score, metadata } = document;
  return (
    <Card>
      <div className={styles.document}>
        <span className={styles.rank}>
          <span className="for-screen-readers">Rank </span>
          {rank}
        </span>
        <code>{id !== null && <Visible>{id}</Visible>}</code>
        {score !== null && <Score score={score} />}
      </div>
      <Clamp>
        {content === null ? <p className="faint">Its text was not recorded.</p> : <Text>{content}</Text>}
        <Details value={metadata} />
      </Clamp>
      {/* Its room is kept, so that nothing jumps when the answer comes. */}
      {fate ? <DocumentFate fate={fate} /> : <p className={styles.origin} />}
    </Card>
  );
}

/** Only a score from 0 to 1 has a bar: the scale of any other is unknown. */
function Score({ score }: { score: number }) {
  return (
    <span className={styles.score} title={String(score)}>
      {score >= 0 && score <= 1 && (
        <span className={styles.meter}>
          <span style={{ width: `${score * 100}%` }} />
        </span>
      )}
      <span className="faint">Score</span> {Number(score.toPrecision(4))}
    </span>
  );
}
