export type { ConfigText } from "../stacks/import/documents.js";
export { type ImportOptions, type ImportResult, importConfigs } from "../stacks/import/index.js";
export type { ImportedRoute, ImportNote } from "../stacks/import/route.js";
export { PRESETS } from "../stacks/presets/index.js";
export type { Preset } from "../stacks/presets/preset.js";
