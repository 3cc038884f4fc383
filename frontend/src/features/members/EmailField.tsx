interface Props {
  label: string;
  email: string;
  onChange: (email: string) => void;
}

/** For the address of someone who is to be invited. */
export function EmailField({ label, email, onChange }: Props) {
  return (
    <label className="field">
      {label}
      <input
        className="input"
        type="email"
        required
        maxLength={254}
        placeholder="e.g. ada@example.com"
        value={email}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
