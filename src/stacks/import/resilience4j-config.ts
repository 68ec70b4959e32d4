import { type Field, looseSpelling } from "../../fields/structure.js";
import { suggest } from "../../fields/suggest.js";
import type { Notes } from "./route.js";
import type { Setting } from "./setting.js";
import { type Properties, resolved } from "./spring.js";

/** The keys of one instance or one shared config, in loose spelling. */
type Level = Map<string, Setting>;

/** One of retry, circuitbreaker, timelimiter and so on. */
export interface Module {
  /** As it is written. */
  readonly name: string;
  readonly instances: Map<string, Level>;
  readonly configs: Map<string, Level>;
  /** Where each name is first written. */
  readonly places: Map<string, Setting>;
}

const HARMLESS = /healthindicator|eventconsumerbuffersize|writablestacktrace|subscribeforevents|failaftermax/;

export function modulesOf(properties: Properties): Map<string, Module> {
  const modules = new Map<string, Module>();
  for (const { parts, setting } of properties.values()) {
    const [root, moduleName, section, , key] = parts.map(looseSpelling);
    if (root !== "resilience4j" || !["instances", "backends", "configs"].includes(section) || parts.length < 4)
      continue;
    const module = modules.get(moduleName) ?? {
      name: parts[1],
      instances: new Map(),
      configs: new Map(),
      places: new Map(),
    };
    modules.set(moduleName, module);
    const levels = section === "configs" ? module.configs : module.instances;
    const level: Level = levels.get(parts[3]) ?? new Map();
    levels.set(parts[3], level);
    if (!module.places.has(parts[3])) module.places.set(parts[3], setting);
    if (key === undefined || !setting.present) continue;
    // A list may be written an item at a time, as retryExceptions[0].
    const earlier = parts.length > 5 ? (level.get(key)?.words() ?? []) : undefined;
    level.set(key, earlier ? setting.holding([...earlier, setting.value]) : setting);
  }
  return modules;
}

/** What one instance of a module is set to: its own keys first, then those that it inherits. */
export class InstanceConfig {
  readonly notes: Notes;
  private readonly levels: Level[] = [];
  private readonly properties: Properties;
  private readonly used = new Set<string>(["baseconfig"]);

  constructor(module: Module, name: string, properties: Properties, notes: Notes) {
    this.properties = properties;
    this.notes = notes;
    let level = module.instances.get(name);
    if (level) this.levels.push(level);
    // A config of the instance's own name comes before the default.
    let fallbacks = [name, "default"];
    for (;;) {
      const base = level?.get("baseconfig");
      const baseName = base
        ? (resolved(base, properties).text() as string)
        : fallbacks.find((each) => module.configs.has(each));
      level = module.configs.get(baseName ?? "");
      if (base && !level)
        base.fail(`there is no config "${baseName}". ${suggest(baseName as string, [...module.configs.keys()])}`);
      if (!level || this.levels.includes(level)) break;
      this.levels.push(level);
      fallbacks = ["default"];
    }
  }

  /** How many levels stand above the one that sets this key; -1 if none does. */
  depthOf(key: string): number {
    return this.levels.findIndex((level) => level.has(looseSpelling(key)));
  }

  /** The nearest setting of a key, among the levels from `from` up to `until`. */
  find(key: string, from = 0, until = Infinity): Setting | undefined {
    const loose = looseSpelling(key);
    const found = this.levels
      .slice(from, until)
      .find((level) => level.has(loose))
      ?.get(loose);
    if (!found) return undefined;
    const setting = resolved(found, this.properties);
    if (setting !== found && !this.used.has(loose)) {
      this.notes.add("assumed", found, `${setting.value}, though the environment can change it`);
    }
    this.used.add(loose);
    return setting;
  }

  read<Value>(key: string, field: Field<Value>): Value | undefined {
    return this.find(key)?.read(field);
  }

  /** Names each key that was not read. */
  noteLeftovers(harmless: readonly string[] = []): void {
    const seen = new Set([...this.used, ...harmless.map(looseSpelling)]);
    for (const [key, setting] of this.levels.flatMap((level) => [...level])) {
      if (!seen.has(key) && !HARMLESS.test(key)) this.notes.notModelled(setting);
      seen.add(key);
    }
  }
}
