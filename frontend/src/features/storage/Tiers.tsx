import type { ReactNode } from "react";
import type { Storage, TierUsage } from "../../api/storage";
import { formatBytes, UNKNOWN } from "../../ui/format";
import styles from "./Tiers.module.css";

type Sizes = Omit<TierUsage, "blobs">;

const COLD_PLACES = { s3: "In the S3 bucket", folder: "In a folder on the server", none: "No object store" };

export function Tiers({ storage }: { storage: Storage }) {
  const tiers = [
    { name: "Hot", place: "Recently active, in the database", ...storage.hot },
    { name: "Warm", place: "Sealed, in the database", ...storage.warm },
    { name: "Cold", place: COLD_PLACES[storage.object_store ?? "none"], ...storage.cold },
  ];
  const sum = (size: keyof Sizes) => tiers.reduce((total, tier) => total + tier[size], 0);
  return (
    <div className={styles.tiers}>
      <div className={styles.bar}>
        {tiers.map(
          ({ name, stored_bytes }) =>
            stored_bytes > 0 && <div key={name} data-tier={name} style={{ flexGrow: stored_bytes }} />,
        )}
      </div>
      <table aria-label="Storage by tier">
        <thead>
          <tr>
            <th scope="col">Tier</th>
            <th scope="col">As sent</th>
            <th scope="col">Stored</th>
            <th scope="col">Compression</th>
          </tr>
        </thead>
        <tbody>
          {tiers.map((tier) => (
            <Row key={tier.name} sizes={tier}>
              <span className={styles.swatch} data-tier={tier.name} />
              {tier.name} <small>{tier.place}</small>
            </Row>
          ))}
        </tbody>
        <tfoot>
          <Row sizes={{ sent_bytes: sum("sent_bytes"), stored_bytes: sum("stored_bytes") }}>Total</Row>
        </tfoot>
      </table>
    </div>
  );
}

function Row({ sizes: { sent_bytes, stored_bytes }, children }: { sizes: Sizes; children: ReactNode }) {
  return (
    <tr className={stored_bytes === 0 ? "faint" : undefined}>
      <th scope="row">{children}</th>
      <td className="numerals">{formatBytes(sent_bytes)}</td>
      <td className="numerals">{formatBytes(stored_bytes)}</td>
      <td className="numerals">{stored_bytes === 0 ? UNKNOWN : `${(sent_bytes / stored_bytes).toFixed(1)}×`}</td>
    </tr>
  );
}
