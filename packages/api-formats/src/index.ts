export { chatCompletions } from "./chat/format.ts";
export type {
  Answer,
  AnswerHead,
  AnswerStream,
  ApiFormat,
  ClientRequest,
  EarlierAnswers,
  Failure,
} from "./format.ts";
export { anthropicMessages, readToCount } from "./messages/format.ts";
export { type ListedModel, writeModel, writeModelList } from "./model-list.ts";
export { responses } from "./responses/format.ts";
