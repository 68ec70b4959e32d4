import { AWS_PRESETS } from "./aws.js";
import { FRAMEWORK_PRESETS } from "./frameworks.js";
import { MESH_PRESETS } from "./meshes.js";
import { NODE_LIBRARY_PRESETS } from "./node-libraries.js";
import type { Preset } from "./preset.js";
import { PROXY_PRESETS } from "./proxies.js";

export const PRESETS: readonly Preset[] = [
  ...AWS_PRESETS,
  ...MESH_PRESETS,
  ...FRAMEWORK_PRESETS,
  ...NODE_LIBRARY_PRESETS,
  ...PROXY_PRESETS,
];
