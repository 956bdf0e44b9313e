// Data in the shape and size of PTBench's: records of 25 KB, 80 users, 5 tool lists of 24.
import type { Json } from "./data";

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
  const replyTo = (query: string) => replies.get(query) ?? "";
  const line = ({ query, answer }: Json) =>
    JSON.stringify({ query, label: answer, predict: replyTo(`${query}`) });
  return {
    data: Buffer.from(JSON.stringify(records)),
    predictions: records.map(line).join("\n"),
    replyTo,
  };
}
