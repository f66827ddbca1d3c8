import { api, call, inProject } from "./client";
import type { Page, Project } from "./types";

export const fetchPage = (book_id: number, index: number): Promise<Page> =>
  call(api.GET("/api/books/{book_id}/pages/{index}/", { params: { path: { book_id, index } } }));

export const fetchProject = (id: number): Promise<Project> =>
  call(api.GET("/api/projects/{project_id}/", inProject(id)));
