// Data in PTBench's shape, for the benchmarks.
import type { Json } from "./data";

const SCALE = Number(process.env.BENCH_SCALE || 1);
if (!(SCALE > 0)) throw new Error("BENCH_SCALE must be a number above 0");

/** A size times BENCH_SCALE, which shrinks a benchmark for a quick try. */
export const scaled = (size: number, least = 1): number =>
  Math.max(least, Math.round(size * SCALE));

const WORDS =
  "order price quick home daily review member ticket local offer sale route gift plan late extra".split(
    " ",
  );

/** The same words for the same seed. */
function sentence(seed: number, length: number): string {
  let state = seed + 1;
  const word = () => {
    state = (state * 48_271) % 2_147_483_647;
    return WORDS[state % WORDS.length];
  };
  return Array.from({ length }, word).join(" ");
}

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

const SCENARIOS = times(5, (scenario) => ({
  platforms: times(3, (it) => ({
    name: `Platform${scenario}${it}`,
    profile: { price: sentence(it, 20), speed: sentence(it + 9, 20) },
  })),
  tools: times(24, (tool) => {
    const property = (name: string, seed: number) => [
      name,
      { type: "string", description: sentence(scenario * 999 + tool * 9 + seed, 13) },
    ];
    const properties = Object.fromEntries(["item", "address", "phone", "note"].map(property));
    const parameters = { type: "object", properties, required: ["item", "address"] };
    return {
      type: "function",
      function: { name: `do_${scenario}_${tool}`, description: sentence(tool, 15), parameters },
    };
  }),
}));

const PROFILES = times(80, (user) => ({
  basic_features: {
    name: `Person ${user}`,
    address: `${user} Quay Street`,
    ...Object.fromEntries(times(30, (it) => [`feature_${it}`, sentence(user * 99 + it, 4)])),
  },
  user_history: Object.fromEntries(
    times(5, (scenario) => [
      `scenario ${scenario}`,
      times(10, (it) => ({
        platform: `Platform${scenario}${(user + it) % 3}`,
        action: sentence(user * 777 + scenario * 11 + it, 15),
      })),
    ]),
  ),
}));

export interface Generated {
  data: Buffer;
  /** generation.jsonl, in which two replies in three are right. */
  predictions: string;
  replyTo(query: string): string;
}

/** As in PTBench: records of 25 KB, which share 80 users and 5 tool lists of 24. */
export function generate(count: number): Generated {
  const replies = new Map<string, string>();
  const records = times(count, (index): Json => {
    const [user, scenario, item] = [index % 80, Math.floor(index / 80) % 5, sentence(index, 2)];
    const [platform, name, address] = [
      `Platform${scenario}${user % 3}`,
      `do_${scenario}_${index % 24}`,
      `${user} Quay Street`,
    ];
    const query = `Request ${index}: ${sentence(index + 5, 18)} ${item}`;
    replies.set(
      query,
      `${platform}:[${name}(item="${item}", address="${index % 3 ? address : "nowhere"}")]`,
    );
    const answer = [platform, [{ [name]: { item: [item], address: [address] } }]];
    return {
      user_profile: PROFILES[user],
      ...SCENARIOS[scenario],
      query,
      answer,
      query_params: ["item"],
      profile_params: ["address"],
    };
  });
  return asFiles(records, replies);
}

const NAMES = ["Ada", "Ben", "Cal", "Dev", "Eva", "Fay", "Gus", "Hal"];
const VERBS = ["create", "search", "update", "cancel", "return", "review"];

/**
 * Records of 5 KB, each with its own profile, platforms and tools, and no scenario or user id.
 * People's names and verbs repeat. Records, and their parts, are of equal length and differ only in
 * a few inner characters, which is the worst case for a hash of a text's length and ends.
 */
export function generateUnshared(count: number): Generated {
  const replies = new Map<string, string>();
  const records = times(count, (index): Json => {
    const mark = `${index}`.padStart(6, "0");
    const marked = (seed: number, words: number) =>
      `${sentence(seed, words)} ${mark} ${sentence(seed + 50, words)}`;
    const platforms = times(3, (it) => ({
      name: `Shop${mark}${"ABC"[it]}`,
      profile: { price: marked(it, 8), speed: sentence(it + 9, 12) },
    }));
    const tools = VERBS.map((verb, tool) => {
      const property = (name: string, seed: number) => [
        name,
        { type: "string", description: sentence(tool * 9 + seed, 9) },
      ];
      const properties = Object.fromEntries(["item", "address", "phone"].map(property));
      const parameters = { type: "object", properties, required: ["item", "address"] };
      return {
        type: "function",
        function: { name: `${verb}_${mark}_order`, description: marked(tool, 6), parameters },
      };
    });
    const [platform, name] = [platforms[0].name, tools[index % VERBS.length].function.name];
    const [item, address] = ["gift ticket", `Flat ${mark}, Quay Street`];
    const query = `Please ${VERBS[index % VERBS.length]} order ${mark} of a ${item}`;
    replies.set(
      query,
      `${platform}:[${name}(item="${item}", address="${index % 3 ? address : "nowhere"}")]`,
    );
    return {
      user_profile: {
        basic_features: {
          name: `${NAMES[index % NAMES.length]} Lindqvist`,
          job: sentence(1, 6),
          address,
          phone: "555-0142",
          hobby: sentence(2, 6),
        },
        user_history: {
          shopping: times(4, (it) => ({
            platform: platforms[it % 3].name,
            action: sentence(it + 20, 12),
          })),
        },
      },
      platforms,
      tools,
      query,
      answer: [platform, [{ [name]: { item: [item], address: [address] } }]],
      query_params: ["item"],
      profile_params: ["address"],
    };
  });
  return asFiles(records, replies);
}

/** A history of `count` different items, spread over `platforms`. */
export function history(count: number, platforms: string[]): Json[] {
  return times(count, (it) => ({
    platform: platforms[it % platforms.length],
    action: `${sentence(it, 10)} ${it}`,
  }));
}

function asFiles(records: Json[], replies: Map<string, string>): Generated {
  const replyTo = (query: string) => replies.get(query) ?? "";
  const line = ({ query, answer }: Json) =>
    JSON.stringify({ query, label: answer, predict: replyTo(`${query}`) });
  return {
    data: Buffer.from(JSON.stringify(records)),
    predictions: records.map(line).join("\n"),
    replyTo,
  };
}
