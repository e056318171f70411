import { validate } from "@pkwn/protocol";
import { namesSet } from "@pkwn/protocol/internal";
import { ClientTools } from "../client-tools.ts";
import { Conversation, callFromText, joinText } from "../conversation.ts";
import { openAiError } from "../errors.ts";
import type { ApiFormat, ClientRequest } from "../format.ts";
import { type ChatStyle, chatStream, writeCompletion } from "./answer.ts";
import { type ChatMessage, ChatRequest } from "./schema.ts";

/** OpenAI's `/v1/chat/completions`. */
export const chatCompletions: ApiFormat = { schema: ChatRequest, read, writeError: openAiError };

function read(body: unknown): ClientRequest {
  const request = validate(ChatRequest, body, "Bad request");
  const { system, messages } = gather(request.messages).finish();
  const tools = new ClientTools();
  tools.add(request.tools ?? request.functions);
  const style: ChatStyle = {
    tools,
    usesFunctions: !request.tools && request.functions !== undefined,
    includesUsage: request.stream_options?.include_usage ?? false,
  };
  const stopSequences = request.stop?.filter((stop) => stop !== "");
  return {
    model: request.model,
    stream: request.stream ?? false,
    messages,
    settings: {
      system,
      ...tools.settings(request.tool_choice ?? request.function_call, request.parallel_tool_calls),
      effort: request.reasoning_effort,
      maxOutputTokens: request.max_completion_tokens ?? request.max_tokens,
      stopSequences: stopSequences?.length ? stopSequences : undefined,
      jsonOutput: request.response_format,
      sampling: {
        temperature: request.temperature,
        topP: request.top_p,
        topK: request.top_k,
        seed: request.seed,
        frequencyPenalty: request.frequency_penalty,
        presencePenalty: request.presence_penalty,
      },
    },
    dropped: [...namesSet({ verbosity: request.verbosity }), ...tools.dropped],
    writeAnswer: (head, answer) => writeCompletion(head, answer, style),
    openStream: (head) => chatStream(head, style),
  };
}

function gather(messages: readonly ChatMessage[]): Conversation {
  const conversation = new Conversation();
  // The older `function_call` has no id, and is answered by the next `function` message.
  let functionCallId = "";
  for (const [index, message] of messages.entries()) {
    switch (message.role) {
      case "system":
      case "developer":
        conversation.instruct(joinText(message.content));
        break;
      case "user":
        conversation.user(message.content);
        break;
      case "assistant":
        conversation.assistant(message.content ?? [{ type: "text", text: message.refusal ?? "" }]);
        conversation.assistant(message.tool_calls ?? []);
        if (message.function_call) {
          const { name, arguments: input = "" } = message.function_call;
          functionCallId = `function_${index}`;
          conversation.assistant([callFromText(functionCallId, name, input)]);
        }
        break;
      case "tool":
        conversation.toolResult(message.tool_call_id, message.content ?? []);
        break;
      case "function":
        conversation.toolResult(functionCallId, message.content ?? []);
        break;
    }
  }
  return conversation;
}
