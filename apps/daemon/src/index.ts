export { backUp } from "./backup/index.ts";
export { type Daemon, type RunOptions, runDaemon, startDaemon } from "./daemon.ts";
export { listSchedulesOffline, listSessionsOffline, searchOffline } from "./offline.ts";
export { type VerifyOptions, verify } from "./verify.ts";
