export const VIEWS = {
  overview: "Overview",
  context: "Context",
  attributes: "Attributes",
  json: "JSON",
  notes: "Notes",
};

export type View = keyof typeof VIEWS;
