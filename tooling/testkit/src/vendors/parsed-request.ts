export interface ParsedImage {
  mediaType: string;
  /** Base64, or a link. */
  data: string;
}

export interface ParsedCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ParsedUser {
  role: "user";
  text: string;
  images: ParsedImage[];
  /** PDFs in base64. Absent when there are none. */
  documents?: string[];
}

export interface ParsedAssistant {
  role: "assistant";
  text: string;
  reasoning: string;
  toolCalls: ParsedCall[];
  /** The vendor's own signatures that came back with it. A placeholder is not one. */
  signatures: Signed[];
}

export interface Signed {
  signature: string;
  /** What the signature was made for, such as the text of a thinking block. */
  content: string;
}

export interface ParsedResult {
  role: "tool";
  callId: string;
  name: string;
  output: string;
  /** Always false in the two OpenAI formats, which have no such flag. */
  isError: boolean;
  images: ParsedImage[];
}

export type ParsedMessage = ParsedUser | ParsedAssistant | ParsedResult;

export interface ParsedTool {
  name: string;
  description: string | undefined;
  schema: unknown;
}

export interface Conversation {
  model: string;
  stream: boolean;
  system: string;
  tools: ParsedTool[];
  messages: ParsedMessage[];
}

/** A request that passed the vendor's rules, in no vendor's format. */
export interface ParsedRequest extends Conversation {
  /** The text of the last user message. */
  prompt: string;
  /** How many times the model has answered since that message. */
  step: number;
  /** The results that followed the model's last answer. */
  toolResults: ParsedResult[];
  inputTokens: number;
}

const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 256;
const TOKENS_PER_MESSAGE = 3;

export function countTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

export function emptyAssistant(): ParsedAssistant {
  return { role: "assistant", text: "", reasoning: "", toolCalls: [], signatures: [] };
}

/** The answer that `messages` ends in, which is added if they end in something else. */
export function currentAssistant(messages: ParsedMessage[]): ParsedAssistant {
  const last = messages.at(-1);
  if (last?.role === "assistant") {
    return last;
  }
  const assistant = emptyAssistant();
  messages.push(assistant);
  return assistant;
}

export function imageFromUrl(url: string): ParsedImage {
  const [, mediaType = "", data = url] = /^data:([^;]+);base64,(.*)$/s.exec(url) ?? [];
  return { mediaType, data };
}

/** Arguments that came as text. Vendors take back what a model wrote, JSON or not. */
export function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function toParsedRequest(conversation: Conversation): ParsedRequest {
  const { system, tools, messages } = conversation;
  const promptIndex = messages.findLastIndex((message) => message.role === "user");
  const answerIndex = messages.findLastIndex((message) => message.role === "assistant");
  const prompt = messages[promptIndex];
  const preambleTokens = countTokens(system + JSON.stringify(tools));
  return {
    ...conversation,
    prompt: prompt?.role === "user" ? prompt.text : "",
    step: messages.slice(promptIndex + 1).filter(({ role }) => role === "assistant").length,
    toolResults: messages.slice(answerIndex + 1).filter((message) => message.role === "tool"),
    inputTokens: messages.reduce(
      (total, message) => total + TOKENS_PER_MESSAGE + contentTokens(message),
      preambleTokens,
    ),
  };
}

function contentTokens(message: ParsedMessage): number {
  if (message.role === "assistant") {
    return countTokens(message.text + message.reasoning + JSON.stringify(message.toolCalls));
  }
  const text = message.role === "user" ? message.text : message.output;
  return countTokens(text) + message.images.length * TOKENS_PER_IMAGE;
}
