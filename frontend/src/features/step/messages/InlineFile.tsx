import { AudioLines, Paperclip } from "lucide-react";
import { useState } from "react";
import type { Part } from "../../../api/types";
import { CopyButton } from "../../../ui/CopyButton";
import { formatBytes } from "../../../ui/format";
import { asText } from "../../../ui/payload/json";
import { Inset } from "./Inset";
import { inlineAudioSource, inlineImageSource } from "./media";
import styles from "./messages.module.css";

export function InlineFile({ part }: { part: Part }) {
  const [isBroken, setBroken] = useState(false);
  const image = !isBroken && inlineImageSource(part);
  const audio = !isBroken && inlineAudioSource(part);
  if (image) {
    return <img className={styles.image} src={image} alt="Attached to this message" onError={() => setBroken(true)} />;
  }
  if (audio) {
    return (
      <Inset Icon={AudioLines} label="Audio" detail={part.mime_type}>
        {/* biome-ignore lint/a11y/useMediaCaption: a recording has only what its sender wrote */}
        <audio
          className={styles.audio}
          src={audio}
          controls
          aria-label="Audio in this message"
          onError={() => setBroken(true)}
        />
      </Inset>
    );
  }
  const content = asText(part.content);
  const label = `Inline ${asText(part.modality ?? "file")}, ${part.modality === "audio" ? "not playable" : "not displayed"}`;
  return (
    <Inset Icon={Paperclip} label={label} detail={part.mime_type}>
      <p className={styles.bytes}>
        About {formatBytes(Math.floor(content.length * 0.75))}, as base64 <CopyButton what="base64" text={content} />
      </p>
    </Inset>
  );
}
