import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import type { Schemas } from "./types";

export type SavedView = Schemas["SavedView"];
export type NewSavedView = Schemas["NewSavedViewRequest"];

export const LONGEST_VIEW_NAME = 100;

export function savedViewsQuery(project_id: string) {
  const path = { project_id };
  return queryOptions({
    queryKey: ["project", project_id, "saved views"],
    queryFn: ({ signal }) =>
      everyPage((query) => bodyOf(api.GET("/api/v1/projects/{project_id}/views", { params: { path, query }, signal }))),
  });
}

export function saveView(project_id: string, body: NewSavedView) {
  return bodyOf(api.POST("/api/v1/projects/{project_id}/views", { params: { path: { project_id } }, body }));
}

export function changeView(view_id: string, body: Partial<NewSavedView>) {
  return bodyOf(api.PATCH("/api/v1/views/{view_id}", { params: { path: { view_id } }, body }));
}

export function deleteView(view_id: string) {
  return bodyOf(api.DELETE("/api/v1/views/{view_id}", { params: { path: { view_id } } }));
}
