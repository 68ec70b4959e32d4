import type { Written } from "../overlay.js";

/** The defaults of one real client or proxy. */
export interface Preset {
  readonly name: string;
  /** The system, and how it is set up. */
  readonly summary: string;
  readonly version: string;
  /** Where the values were read. */
  readonly source: string;
  /** `measured`: `npm run validate` checks it against the real software. `read`: taken from the source alone. */
  readonly evidence: "measured" | "read";
  readonly notModelled: readonly string[];
  /** What `preset: NAME` stands for. */
  readonly policy: Written;
  /** For defaults that depend on the scenario. `says` puts the rule into words. */
  readonly adapt?: {
    readonly says: string;
    /** Gets the policy with the user's keys laid over it, and how many instances this layer picks from. */
    apply(policy: Written, own: Written, instances: number): Written;
  };
}

export const RESET_IS_RETRIED =
  "It retries a failed connect but not a reset after the request was sent; here both are a failed connection.";
