import type { SignatureFault, WireRequest } from "../dialect.ts";
import { parseDocuments } from "../documents.ts";
import {
  type Conversation,
  emptyAssistant,
  type ParsedAssistant,
  type ParsedCall,
  type ParsedImage,
  type ParsedMessage,
} from "../parsed-request.ts";
import { checkShape, Refusal, refuseRepeats, refuseUnless } from "../refusal.ts";
import { GenerateBody, type Part } from "./schema.ts";

export const GENERATE_PATH =
  /^\/v1(?:beta)?\/models\/([^/:]+):(streamGenerateContent|generateContent)$/;

export const PLACEHOLDER_SIGNATURE = "skip_thought_signature_validator";

/** From Gemini 3 on, calls have ids and must be signed, and thinking is set by level. */
export function isBeforeGemini3(model: string): boolean {
  return /^gemini-[12]\./.test(model);
}

export function parse(request: WireRequest): Conversation {
  const [, model = "", method] = GENERATE_PATH.exec(request.url.pathname) ?? [];
  const stream = method === "streamGenerateContent";
  refuseUnless(
    !stream || request.url.searchParams.get("alt") === "sse",
    "The mock streams only with alt=sse.",
  );
  const body = checkShape(GenerateBody, request.body);
  checkThinking(body, model);
  const declarations = (body.tools ?? []).flatMap((tool) => tool.functionDeclarations);
  refuseRepeats(
    declarations.map(({ name }) => name),
    "Duplicate function declaration found.",
  );
  return {
    model,
    stream,
    system: textOf(body.systemInstruction?.parts ?? []),
    tools: declarations.map(({ name, description, parameters, parametersJsonSchema }) => ({
      name,
      description,
      schema: parametersJsonSchema ?? parameters,
    })),
    messages: parseContents(body, model),
  };
}

/** Gemini is not known to refuse a moved signature. The mock does, as pkwn must never send one. */
export function signatureRefusal({ kind }: SignatureFault): Refusal {
  const cause = kind === "foreign" ? "" : " Earlier contents have changed.";
  return new Refusal(`Corrupted thought signature.${cause}`);
}

function checkThinking({ generationConfig }: GenerateBody, model: string): void {
  const { thinkingBudget, thinkingLevel } = generationConfig?.thinkingConfig ?? {};
  refuseUnless(
    thinkingLevel === undefined || !isBeforeGemini3(model),
    "Thinking level is not supported for this model.",
  );
  refuseUnless(
    thinkingBudget === undefined || (thinkingLevel === undefined && !model.startsWith("gemini-4")),
    "Thinking budget is not supported for this model, or together with a thinking level.",
  );
}

function parseContents({ contents }: GenerateBody, model: string): ParsedMessage[] {
  const alternates = contents.every(({ role }, index) => role === (index % 2 ? "model" : "user"));
  refuseUnless(
    alternates && contents.at(-1)?.role === "user",
    "Please ensure that multiturn requests alternate between user and model, and begin and end with a user turn.",
  );
  const messages: ParsedMessage[] = [];
  let open: ParsedCall[] = [];
  for (const { role, parts } of contents) {
    if (role === "user") {
      messages.push(...parseUser(parts, open));
    } else {
      const assistant = parseModel(parts, model);
      messages.push(assistant);
      open = assistant.toolCalls;
    }
  }
  return messages;
}

function parseUser(parts: Part[], open: ParsedCall[]): ParsedMessage[] {
  refuseUnless(
    !parts.some((part) => part.functionCall),
    "A function call must be in a model turn.",
  );
  const responses = parts.flatMap((part) => part.functionResponse ?? []);
  refuseUnless(
    responses.length === open.length,
    "Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.",
  );
  const messages = responses.map(
    ({ id = "", name, response, parts = [] }, index): ParsedMessage => {
      refuseUnless(
        open[index]?.name === name && open[index].id === id,
        `The function response ${name} does not match the function call in its position.`,
      );
      const value = response.error ?? response.output ?? response;
      return {
        role: "tool",
        callId: id,
        name,
        output: typeof value === "string" ? value : JSON.stringify(value),
        isError: "error" in response,
        images: imagesOf(parts),
      };
    },
  );
  if (parts.length > responses.length) {
    messages.push({
      role: "user",
      text: textOf(parts),
      images: imagesOf(parts),
      ...parseDocuments(pdfsOf(parts), "The document has no pages."),
    });
  }
  return messages;
}

function parseModel(parts: Part[], model: string): ParsedAssistant {
  const firstCall = parts.find((part) => part.functionCall);
  refuseUnless(
    !firstCall || firstCall.thoughtSignature || isBeforeGemini3(model),
    "Function call is missing a thought_signature in functionCall parts.",
  );
  const assistant = emptyAssistant();
  for (const { text = "", thought, thoughtSignature, functionCall, functionResponse } of parts) {
    refuseUnless(!functionResponse, "A function response must be in a user turn.");
    assistant[thought ? "reasoning" : "text"] += text;
    if (functionCall) {
      const { id = "", name, args = {} } = functionCall;
      assistant.toolCalls.push({ id, name, input: args });
    }
    if (thoughtSignature && thoughtSignature !== PLACEHOLDER_SIGNATURE) {
      assistant.signatures.push({ signature: thoughtSignature, content: functionCall?.name ?? "" });
    }
  }
  return assistant;
}

function textOf(parts: Part[]): string {
  return parts.flatMap((part) => part.text ?? []).join("\n");
}

function imagesOf(parts: Part[]): ParsedImage[] {
  return parts.flatMap(({ inlineData, fileData }) => {
    if (fileData) {
      return { mediaType: fileData.mimeType, data: fileData.fileUri };
    }
    return inlineData && inlineData.mimeType !== "application/pdf"
      ? { mediaType: inlineData.mimeType, data: inlineData.data }
      : [];
  });
}

function pdfsOf(parts: Part[]): string[] {
  return parts.flatMap(({ inlineData }) =>
    inlineData?.mimeType === "application/pdf" ? inlineData.data : [],
  );
}
