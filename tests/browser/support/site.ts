import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { type Handler, type Listening, listen } from "./server";

const DIST = new URL("../../../dist/", import.meta.url);
/** The app is always tested under a sub-path, as a static host may serve it. */
const BASE = "/nested/studio/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

export interface Site extends Listening {
  url: string;
  /** Extra files beside the app, by name. */
  files: Map<string, string | Buffer | Handler>;
}

/** A static host for the release build. */
export async function startSite(): Promise<Site> {
  const files: Site["files"] = new Map();
  const server = await listen(async (request, response) => {
    const path = new URL(request.url ?? "", "http://site").pathname;
    const name = path.slice(BASE.length) || "index.html";
    const file = files.get(name) ?? (await readFile(new URL(name, DIST)).catch(() => undefined));
    if (!path.startsWith(BASE) || file === undefined) {
      response.writeHead(404).end();
    } else if (typeof file === "function") {
      await file(request, response);
    } else {
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(file);
    }
  });
  return { ...server, url: server.origin + BASE, files };
}
