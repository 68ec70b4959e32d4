import { defineJitter } from "../strategy.js";

export const noJitter = defineJitter({ kind: "none", create: (_, { backoff }) => backoff });
