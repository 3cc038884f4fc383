import { useTenant } from "./useTenant";

export function ProjectOptions() {
  return (
    <>
      <option value="">All projects</option>
      {useTenant().projects.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </>
  );
}
