import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { type Listening, listen } from "./server";

export interface Asked {
  /** From 0, over all chat requests. */
  number: number;
  system: string;
  query: string;
  model: string;
  authorization?: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** The whole request. */
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into whatever the app sent
  body: any;
}

export type Script = (asked: Asked, response: ServerResponse) => Promise<void> | void;

export interface ScriptedLlm extends Listening {
  baseUrl: string;
  script: Script;
  asked: Asked[];
  allowsCors: boolean;
}

/** An OpenAI-compatible server that answers as its script says. */
export async function startLlm(): Promise<ScriptedLlm> {
  const server = await listen(async (request, response) => {
    if (llm.allowsCors) {
      response.setHeader("Access-Control-Allow-Origin", "*");
      response.setHeader(
        "Access-Control-Allow-Headers",
        request.headers["access-control-request-headers"] ?? "",
      );
      response.setHeader("Access-Control-Max-Age", "600");
    }
    if (request.method === "OPTIONS") {
      response.writeHead(204).end();
    } else if (request.url === "/v1/models") {
      response.end(JSON.stringify({ data: [{ id: "scripted" }, { id: "other" }] }));
    } else if (request.url === "/v1/chat/completions" || request.url === "/v1/messages") {
      const body = JSON.parse(await text(request));
      const { model, messages } = body;
      const asked: Asked = {
        number: llm.asked.length,
        system: body.system?.map((it: { text: string }) => it.text).join("") ?? messages[0].content,
        query: messages.at(-1).content,
        path: request.url,
        headers: request.headers,
        model,
        authorization: request.headers.authorization,
        body,
      };
      llm.asked.push(asked);
      await llm.script(asked, response);
    } else {
      response.writeHead(404).end();
    }
  });
  const llm: ScriptedLlm = {
    ...server,
    baseUrl: `${server.origin}/v1`,
    script: answerRightly,
    asked: [],
    allowsCors: true,
  };
  return llm;
}

export interface Streaming {
  finishReason?: string;
  promptTokens?: number;
  byteByByte?: boolean;
  /** In one event, and not in one for each character. */
  atOnce?: boolean;
}

export async function stream(
  response: ServerResponse,
  reply: string,
  options: Streaming = {},
): Promise<void> {
  const pieces = options.atOnce ? [reply] : [...reply];
  const chunks: object[] = pieces.map((content) => ({ choices: [{ delta: { content } }] }));
  chunks.push({ choices: [{ delta: {}, finish_reason: options.finishReason ?? "stop" }] });
  if (options.promptTokens) {
    chunks.push({ choices: [], usage: { prompt_tokens: options.promptTokens } });
  }
  const events = chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n: wait\n\n`);
  const body = Buffer.from(`${events.join("")}data: [DONE]\n\n`);
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  if (!options.byteByByte) {
    response.end(body);
    return;
  }
  for (const byte of body) {
    response.write(Buffer.of(byte));
    await pause(1);
  }
  response.end();
}

export function sendEvents(response: ServerResponse, events: object[]): void {
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  response.end(events.map((it) => `data: ${JSON.stringify(it)}\n\n`).join(""));
}

export function fail(response: ServerResponse, status: number, error: object): void {
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify({ error }));
}

/** The reference answer of a record made by `record`. */
export function answerRightly({ query }: Asked, response: ServerResponse): Promise<void> {
  return stream(response, `Tram:[find_stop(line=${query.match(/\d+/)?.[0]})]`);
}
