// What a strategy needs to declare its options. Plug-ins get it as an argument, so they need no import.
export { defaulted, list, mapping, optional, required } from "./structure.js";
export * from "./values.js";
