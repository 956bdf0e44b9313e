// Benchmarks, not tests: they print figures, and fail only if the work was not done.
import { mkdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { generate, generateUnshared, scaled } from "../support/generate";
import { startLlm, stream } from "../support/llm";
import { median, timePtool, watchStolenTime } from "../support/measure";

const ROUNDS = 5;
const MAX_FILE_BYTES = 2 * 2 ** 30;

let stolenPercent: () => number;
test.beforeEach(() => {
  stolenPercent = watchStolenTime();
});
test.afterEach(() => console.log({ stolenPercent: stolenPercent() }));

/** Returns the file's path. */
function save(name: string, content: string | Buffer): string {
  mkdirSync(test.info().outputPath(), { recursive: true });
  writeFileSync(test.info().outputPath(name), content);
  return test.info().outputPath(name);
}

/** Two generated replies in three are right. */
const overall = (records: number) =>
  new RegExp(`Overall.*\\b${Math.floor((2 * records) / 3)}/${records}\\b`);

test("ptool score on unshared records, and on five times as many", async () => {
  const cpuMs: number[] = [];
  for (const records of [scaled(2166), 5 * scaled(2166)]) {
    const { data, predictions } = generateUnshared(records);
    const files = [save("data.json", data), save("generation.jsonl", predictions)];
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const scored = await timePtool("score", ...files);
      expect(scored.status, scored.stderr).toBe(0);
      expect(scored.stdout).toMatch(overall(records));
      times.push(scored.cpuMs);
    }
    cpuMs.push(median(times));
    console.log({ records, megabytes: data.length / 1e6, cpuMs: median(times) });
  }
  console.log({ cpuRatio: (cpuMs[1] / cpuMs[0]).toFixed(1) });
});

test("ptool run against an instant server", async () => {
  const records = scaled(1083);
  const { data, replyTo } = generate(records);
  const path = save("data.json", data);
  const llm = await startLlm();
  llm.script = ({ query, body }, response) => {
    if (body.stream) return stream(response, replyTo(query), { atOnce: true });
    const message = { role: "assistant", content: replyTo(query) };
    response
      .writeHead(200, { "Content-Type": "application/json" })
      .end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }] }));
  };
  const [cpuMs, wallMs]: number[][] = [[], []];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      llm.asked = [];
      const out = test.info().outputPath(`run${round}`);
      const model = ["--base-url", llm.baseUrl, "--model", "scripted"];
      const run = await timePtool("run", path, ...model, "--out", out, "--concurrency", "4");
      expect(run.status, run.stderr).toBe(0);
      expect(llm.asked.length).toBe(records);
      expect((await timePtool("score", path, out)).stdout).toMatch(overall(records));
      cpuMs.push(run.cpuMs);
      wallMs.push(run.wallMs);
    }
  } finally {
    llm.close();
  }
  console.log({
    cpuMsPerSample: (median(cpuMs) / records).toFixed(2),
    wallMsPerSample: (median(wallMs) / records).toFixed(2),
  });
});

// The limit is fixed, so BENCH_SCALE does not shrink these.
for (const [content, piece] of Object.entries<() => string>({
  "white space": () => " ",
  "JSON Lines": () => `${JSON.stringify(JSON.parse(generate(1).data.toString())[0])}\n`,
})) {
  test(`ptool check on a gzip of ${content} past the size limit`, async () => {
    const text = piece().repeat(Math.ceil(2 ** 23 / piece().length));
    const members = Math.floor(MAX_FILE_BYTES / text.length) + 2;
    const packed = Buffer.concat(Array(members).fill(gzipSync(text)));
    const checked = await timePtool("check", save("data.jsonl.gz", packed));
    expect(checked.stdout + checked.stderr).toContain("over the limit of 2 GiB");
    expect(checked.status).not.toBe(0);
    console.log({
      packedMegabytes: packed.length / 1e6,
      refusedMs: checked.wallMs,
      cpuMs: checked.cpuMs,
    });
  });
}
