import { ImageOff } from "lucide-react";
import type { ReactNode } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import { revealControls } from "./controls";
import { keepEverything } from "./keepEverything";
import styles from "./Markdown.module.css";
import { linkableAddress } from "./markdownLimits";

// One tilde means "about" more often than it strikes out.
const PLUGINS: Options["remarkPlugins"] = [[remarkGfm, { singleTilde: false }], keepEverything];

const COMPONENTS: Components = {
  // A payload's headings rank below the page's own.
  h1: "h4",
  h2: "h4",
  h3: "h5",
  h4: "h5",
  h5: "h6",
  a: ({ href = "", title, children }) => (
    <Address address={href} title={title}>
      {children}
    </Address>
  ),
  img: ({ src = "", alt, title }) => (
    <span className={styles.image}>
      <ImageOff /> Image, not fetched: {[alt, title].filter(Boolean).join(", ")} <code>{src}</code>
    </span>
  ),
  input: ({ checked }) => <code>{checked ? "[x]" : "[ ]"}</code>,
};

/** Addresses are left as they are, since only Address makes a link of one. */
const asWritten = (address: string) => address;

export default function RenderedMarkdown({ text }: { text: string }) {
  return (
    <div className={styles.markdown} dir="auto">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={asWritten}>
        {revealControls(text)}
      </ReactMarkdown>
    </div>
  );
}

function Address({ address, title, children }: { address: string; title?: string; children: ReactNode }) {
  const href = linkableAddress(address);
  const namesItself =
    typeof children === "string" && [children, `${children}/`, `mailto:${children}`].includes(href ?? "");
  return (
    <>
      {href && children ? (
        <a className="link" href={href} target="_blank" rel="noopener noreferrer">
          {children}
        </a>
      ) : (
        children
      )}
      {(!namesItself || title) && (
        <span className={styles.address}> ({[href ?? address, title].join(" ").trim()})</span>
      )}
    </>
  );
}
