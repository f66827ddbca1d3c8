import { api, call, inProject } from "../api/client";
import type { TaskServer } from "./heldTasks";
import type { SavingServer } from "./outbox";

const ofTask = (project_id: number, task_id: number) => ({ params: { path: { project_id, task_id } } });

/** The routes that the outbox and the held tasks use. */
export const server: SavingServer & TaskServer = {
  answer: (project, body) => call(api.POST("/api/projects/{project_id}/annotations/", { ...inProject(project), body })),
  change: (project, task, body) =>
    call(api.PATCH("/api/projects/{project_id}/tasks/{task_id}/draft/", { ...ofTask(project, task), body })),
  read: (project, task) => call(api.GET("/api/projects/{project_id}/tasks/{task_id}/", ofTask(project, task))),
  next: (project) => call(api.POST("/api/projects/{project_id}/next/", inProject(project))),
  lastStep: (project) => call(api.GET("/api/projects/{project_id}/last-step/", inProject(project))),
};
