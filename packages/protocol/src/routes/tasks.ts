import { listOf, pageOf } from "../api/lazy-schema.ts";
import {
  CreateTaskBody,
  LandTaskBody,
  ListTasksQuery,
  ReplyToTaskBody,
  RetryTaskBody,
  TaskDiffQuery,
  TaskReportsQuery,
} from "../api/task-requests.ts";
import { AddedTask, Task, TaskDiff, TaskPreview, TaskReport } from "../api/tasks.ts";
import { IdempotencyHeaders, WaitQuery } from "./params.ts";
import type { RouteTable } from "./route.ts";

export const TASK_ROUTES = {
  "POST /v1/tasks": {
    summary: "Add a task. The status is 200 if `skipDuplicate` found one instead",
    headers: IdempotencyHeaders,
    body: CreateTaskBody,
    responses: { 200: AddedTask, 201: AddedTask },
  },
  "POST /v1/tasks/preview": {
    summary: "Say what adding a task would do",
    body: CreateTaskBody,
    responses: { 200: TaskPreview },
  },
  "GET /v1/tasks": {
    summary: "List tasks, the newest first",
    query: ListTasksQuery,
    responses: { 200: pageOf(Task) },
  },
  "GET /v1/tasks/report": {
    summary: "Each repository's latest report",
    query: TaskReportsQuery,
    responses: { 200: listOf(TaskReport) },
  },
  "GET /v1/tasks/:id": { summary: "Read a task and its receipt", responses: { 200: Task } },
  "GET /v1/tasks/:id/diff": {
    summary: "A task's own change",
    query: TaskDiffQuery,
    responses: { 200: TaskDiff },
  },
  "POST /v1/tasks/:id/reply": {
    summary: "Answer a task's question, or send it back to work",
    headers: IdempotencyHeaders,
    body: ReplyToTaskBody,
    responses: { 200: Task },
  },
  "POST /v1/tasks/:id/land": {
    summary: "Land a ready task, or open a pull request for it",
    query: WaitQuery,
    body: LandTaskBody,
    responses: { 200: Task, 202: Task },
  },
  "POST /v1/tasks/:id/retry": {
    summary: "Give a task fresh rounds",
    body: RetryTaskBody,
    responses: { 200: Task },
  },
  "POST /v1/tasks/:id/cancel": {
    summary: "Stop a task and keep its work",
    responses: { 200: Task },
  },
  "DELETE /v1/tasks/:id": {
    summary: "Delete a task, but not its session or unlanded branch",
    responses: { 204: null },
  },
} satisfies RouteTable;
