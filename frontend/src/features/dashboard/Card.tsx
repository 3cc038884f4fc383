import type { ReactNode } from "react";
import { Swatch } from "../../ui/charts/Tooltip";
import styles from "./DashboardPage.module.css";

interface Props {
  title: string;
  hint?: string | undefined;
  width: "third" | "half" | "whole";
  aside?: ReactNode;
  /** Said in place of the content. */
  empty?: string | false | undefined;
  children?: ReactNode;
}

export function Card({ title, hint, width, aside, empty, children }: Props) {
  return (
    <section className={styles.card} data-width={width} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p className="faint one-line">{hint}</p>
        {!empty && aside}
      </header>
      {empty ? <p className={styles.nothing}>{empty}</p> : children}
    </section>
  );
}

export function Key({ series }: { series: { name: string; colour: string }[] }) {
  return (
    <ul className={styles.key}>
      {series.map(({ name, colour }) => (
        <li key={name}>
          <Swatch colour={colour} /> {name}
        </li>
      ))}
    </ul>
  );
}
