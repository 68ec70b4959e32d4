import seedrandom from "seedrandom";

/** A layered call graph, different for each seed. `mixed` adds instances, routes, defences and shared side calls. */
export function generatedGraph({ seed, layers, width, mixed = true }) {
  const random = seedrandom.alea(`graph ${seed}`);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const ifMixed = (settings) => (mixed ? settings : {});
  const nameAt = (layer, place) => `s${layer}-${place}`;
  const policy = () => ({
    timeout: "2s",
    retry: { attempts: pick(1, 2, 3), backoff: { kind: "exponential", base: "10ms" }, jitter: pick("full", "equal") },
    ...ifMixed({
      route: pick("round-robin", "random", "least-busy"),
      ...pick({}, {}, { budget: { kind: "ratio" } }, { breaker: { kind: "consecutive", failures: 20 } }),
    }),
  });
  // About one call a request, so that an operation goes deep without its attempts exploding.
  const callsInto = (layer, place) => ({
    main: { to: nameAt(layer, mixed ? place : (place * 7 + layer) % width), ...policy() },
    ...ifMixed({ side: { to: nameAt(layer, Math.floor(random() * width)), probability: "10%", ...policy() } }),
  });

  const services = {};
  const clients = {};
  for (let place = 0; place < width; place++) {
    clients[`c${place}`] = { traffic: [{ kind: "poisson", rate: `${500 / width}/s` }], calls: callsInto(0, place) };
    for (let layer = 0; layer < layers; layer++) {
      services[nameAt(layer, place)] = {
        instances: mixed ? pick(1, 3, 8) : 1,
        workers: 200,
        latency: pick("2ms", { kind: "exponential", mean: "3ms" }, { kind: "lognormal", p50: "2ms", p99: "12ms" }),
        errorRate: pick("0%", "0%", "1%"),
        ...(layer + 1 < layers ? { calls: callsInto(layer + 1, place), parallel: random() < 0.5 } : {}),
      };
    }
  }
  return { clients, services };
}
