import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export type Json = Record<string, unknown>;

/** A record whose answer is `Tram:[find_stop(line=N)]`. */
export function record(line: number, members: Json = {}): Json {
  return {
    user_profile: { basic_features: { name: "Ada" } },
    platforms: [{ name: "Tram" }, { name: "Bus" }],
    tools: [{ name: "find_stop", parameters: { properties: { line: { type: "integer" } } } }],
    query: `Where does line ${line} stop?`,
    answer: ["Tram", [{ find_stop: { line: [line] } }]],
    query_params: ["line"],
    profile_params: [],
    ...members,
  };
}

export function records(count: number, members: Json = {}): Json[] {
  return Array.from({ length: count }, (_, index) => record(index + 1, members));
}

export interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export function upload(name: string, content: Json[] | string | Uint8Array): Upload {
  const bytes = Array.isArray(content) ? JSON.stringify(content) : content;
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) };
}

/** The path of real data that cannot be committed, if it is present. */
export function realData(path: string): string | undefined {
  const file = fileURLToPath(new URL(`../../../../shared/data/${path}`, import.meta.url));
  return existsSync(file) ? file : undefined;
}
