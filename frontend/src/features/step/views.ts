export const VIEWS = { overview: "Overview", attributes: "Attributes", json: "JSON" };

export type View = keyof typeof VIEWS;
