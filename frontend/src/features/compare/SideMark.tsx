import styles from "./ComparePage.module.css";

export function SideMark({ side }: { side: "A" | "B" }) {
  return (
    <span className={styles.sideMark} data-side={side}>
      {side}
    </span>
  );
}
