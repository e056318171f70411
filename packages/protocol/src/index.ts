export type {
  Adapter,
  CompleteOptions,
  ImageRequest,
  ModelList,
  ModelReply,
  ModelRequest,
  ModelSettings,
  Sampling,
  StopReason,
  ToolChoice,
} from "./adapter.ts";
export {
  type AgentChoice,
  AgentStatus,
  HandedSkill,
  ListAgentsQuery,
  RoutingTable,
} from "./api/agents.ts";
export { ListApprovalsQuery, type RememberedApproval } from "./api/approvals.ts";
export {
  type BackendLogins,
  type BackendStatus,
  type LoginMethod,
  type LoginPrompt,
  type LogoutReport,
  PasteCallbackBody,
  SaveKeyBody,
  StartLoginBody,
} from "./api/auth.ts";
export type {
  ContextReport,
  InstructionInfo,
  MemoryInfo,
  Role,
  SkillInfo,
  SkillList,
  SkillProblem,
} from "./api/catalogs.ts";
export type { DaemonInfo, Health, ReloadReport, SandboxReport } from "./api/daemon.ts";
export {
  type Device,
  PairDeviceBody,
  type PairedDevice,
  type Pairing,
  type PushKey,
  type PushMessage,
  PushSubscriptionBody,
} from "./api/devices.ts";
export { type FeedChange, type FeedItem, FeedQuery } from "./api/feed.ts";
export { type Folder, type FolderListing, FoldersQuery } from "./api/folders.ts";
export type { InboxItem, OpenApproval, OpenQuestion } from "./api/inbox.ts";
export type { McpServerStatus } from "./api/mcp.ts";
export { AddNoteBody, DeleteNoteQuery, type MemoryNotes, MemoryQuery } from "./api/memory.ts";
export { AGENT_NAMES, type AgentName, TASK_STATUSES, type TaskStatus } from "./api/names.ts";
export { type BackgroundProcess, ListProcessesQuery, type ProcessServer } from "./api/processes.ts";
export {
  type ErrorBody,
  type SearchHit,
  SearchQuery,
  UsageQuery,
  type UsageReport,
} from "./api/reports.ts";
export {
  CreateScheduleBody,
  type RunOutcome,
  type Schedule,
  type ScheduleJob,
  type ScheduleRun,
  UpdateScheduleBody,
} from "./api/schedules.ts";
export { SessionMcpServersBody } from "./api/session-mcp.ts";
export { type HistoryPage, HistoryQuery, type SessionState } from "./api/session-state.ts";
export {
  CreateSessionBody,
  EventsQuery,
  type FileDiff,
  ForkSessionBody,
  ListSessionsQuery,
  type NotRestored,
  type Page,
  PruneSessionsBody,
  Session,
  type SessionDiff,
  SessionSettings,
  SessionStatus,
  UndoBody,
  UndoResult,
  UpdateSessionBody,
  WaitingFor,
} from "./api/sessions.ts";
export {
  type CreatedSubscription,
  CreateSubscriptionBody,
  type Delivery,
  NotifyTarget,
  type PingResult,
  RetryDeliveriesBody,
  type Subscription,
  TelegramChatId,
} from "./api/subscriptions.ts";
export {
  CreateTaskBody,
  LandTaskBody,
  ListTasksQuery,
  ReplyToTaskBody,
  RetryTaskBody,
  TaskDiffQuery,
  TaskReportsQuery,
} from "./api/task-requests.ts";
export type {
  AddedTask,
  ChangedFile,
  CheckResult,
  Receipt,
  Task,
  TaskDiff,
  TaskFlag,
  TaskNotificationData,
  TaskPlan,
  TaskPreview,
  TaskReport,
  TaskReview,
  TaskWait,
  TaskWarning,
} from "./api/tasks.ts";
export {
  type AgentThread,
  type OfferedAction,
  type SendReceipt,
  type SendStage,
  type StaleBinding,
  TERMINAL_ACTIONS,
  type Terminal,
  type TerminalAction,
  type TerminalAgent,
  type TerminalApproval,
  type TerminalInput,
  type TerminalList,
  type TerminalPrompt,
  type TerminalResults,
  type TerminalState,
  type TerminalStatus,
  type TerminalTask,
  TerminalText,
  type WatchReceipt,
} from "./api/terminals.ts";
export {
  AnswerApprovalBody,
  AnswerQuestionBody,
  type QueuedMessage,
  SendMessageBody,
  StopBody,
  TurnOptions,
  type TurnReceipt,
  type TurnResult,
} from "./api/turns.ts";
export type { WindowReport } from "./api/window.ts";
export { type Clock, isoTime, monotonic, systemClock } from "./clock.ts";
export { type CloudEvent, cloudEvent, type TurnCloudEvent, turnCloudEvent } from "./cloud-event.ts";
export type {
  Access,
  Grant,
  GrantStore,
  Identity,
  OAuthEndpoints,
  Quota,
  Registration,
  TokenSource,
} from "./credential.ts";
export type { Driver, LogEntry, ThreadState, Turn, TurnEnd, TurnLog } from "./driver.ts";
export type { Environment } from "./environment.ts";
export {
  ConflictError,
  type ErrorInfo,
  InputError,
  isTransient,
  ModelError,
  type ModelErrorCode,
  type ModelErrorOptions,
  messageOf,
  NotFoundError,
  PkwnError,
  toErrorInfo,
} from "./errors.ts";
export {
  type AgentEvent,
  type ApprovalRequest,
  type ApprovalRequested,
  type ApprovalResolved,
  type ApprovalScope,
  type BackendSwitched,
  type Compacted,
  type Decision,
  type Delta,
  type DriverEvent,
  type EventBody,
  type EventStamp,
  isDelta,
  type Notice,
  OUTCOMES,
  type Outcome,
  type Question,
  type QuestionAnswered,
  type QuestionAsked,
  type Retrying,
  type SlotGranted,
  type Steered,
  type SubagentStarted,
  type ToolCalled,
  type ToolFinished,
  type ToolProgress,
  type TurnEnded,
  type TurnStarted,
  type TurnUndone,
  type UsageReported,
  voidsDeltas,
  type WaitingForQuota,
  type WaitingForSlot,
} from "./events.ts";
export {
  type AssistantBlock,
  type AssistantMessage,
  type DocumentBlock,
  documentAsNote,
  extendHistory,
  hasDocument,
  hasImageLink,
  IMAGE_TYPES,
  type Image,
  type ImageBlock,
  type ImageLink,
  isUserRequest,
  type Message,
  type Origin,
  pendingCalls,
  type ReasoningBlock,
  type TextBlock,
  type ToolCall,
  type ToolMessage,
  textOf,
  toolCallsOf,
  type UserBlock,
  type UserMessage,
  userMessage,
  type VendorData,
} from "./history.ts";
export type {
  AuthorizationCode,
  DevicePrompt,
  IssuedTokens,
  LoginContext,
  LoginProfile,
} from "./login-profile.ts";
export {
  EFFORTS,
  type Effort,
  formatModelRef,
  type ModelInfo,
  type ModelRef,
  parseModelRef,
  ROUTE_PREFERENCES,
  ROUTES,
  type Route,
} from "./model.ts";
export {
  type DeliveredNotification,
  eventNotification,
  type Notification,
} from "./notification.ts";
export { matchesType, type NotificationType } from "./notification-types.ts";
export { isWithin } from "./paths.ts";
export { PERMISSIONS, type Permission, permits } from "./permission.ts";
export type { ProcessLedger, ProcessRecord } from "./process-ledger.ts";
export {
  defineTool,
  type JsonSchema,
  type Tool,
  type ToolAction,
  type ToolContext,
  type ToolDefinition,
  type ToolEffects,
  type ToolOutput,
  type ToolSpec,
} from "./tool.ts";
export {
  addUsage,
  isCostUnknown,
  knownCostUsd,
  NO_USAGE,
  promptTokens,
  totalTokens,
  type Usage,
} from "./usage.ts";
export { describeIssues, validate } from "./validate.ts";
