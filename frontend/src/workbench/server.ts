import { api, call, inProject } from "../api/client";
import type { DealingServer } from "./desk";
import type { SavingServer } from "./outbox";

const ofTask = (project_id: number, task_id: number) => ({ params: { path: { project_id, task_id } } });

/** The routes that the outbox and the desk use. */
export const server: SavingServer & DealingServer = {
  answer: (project, body) => call(api.POST("/api/projects/{project_id}/annotations/", { ...inProject(project), body })),
  change: (project, task, body) =>
    call(api.PATCH("/api/projects/{project_id}/tasks/{task_id}/draft/", { ...ofTask(project, task), body })),
  read: (project, task) => call(api.GET("/api/projects/{project_id}/tasks/{task_id}/", ofTask(project, task))),
  deal: (project) => call(api.POST("/api/projects/{project_id}/next/", inProject(project))),
  lastStep: (project) => call(api.GET("/api/projects/{project_id}/last-step/", inProject(project))),
};
