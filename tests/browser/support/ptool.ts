import { type ChildProcess, execFile } from "node:child_process";
import { promisify } from "node:util";

/** Starts `ptool` without blocking, so that a server in this process can answer it. */
export function ptool(
  ...parameters: string[]
): Promise<{ stdout: string; stderr: string }> & { child: ChildProcess } {
  // No proxy and no API key.
  const env = { PATH: process.env.PATH };
  return promisify(execFile)(process.env.PTOOL ?? "ptool", parameters, { env });
}
