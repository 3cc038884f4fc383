export function OwnerField({ email, onChange }: { email: string; onChange: (email: string) => void }) {
  return (
    <label className="field">
      First owner's email address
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
