import { InputError } from "../../input/error.js";
import { parseYamlDocuments } from "../../input/yaml.js";
import { nameOf, resourcesOf } from "./kubernetes.js";
import { Setting, UNRENDERED } from "./setting.js";

export interface ConfigText {
  readonly file: string;
  readonly text: string;
}

const TEMPLATE_LINE = /^[ \t-]*(?:[\w./-]+:[ \t]+)?(?:\{\{|\{%|<%|%\{)/;
const EMBEDDED_CONFIG = /^resilience4j[.:]|virtual_?hosts"?:|"methodConfig"/im;

function parse({ file, text }: ConfigText): Setting[] {
  try {
    return parseYamlDocuments(text, file).map(({ value, locate }) => new Setting(value, [], locate));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Only near the error, because a file may rightly hold another program's template in a string.
    const errorLine = error.problems[0].line ?? 1;
    const isCause = (each: string, index: number): boolean =>
      Math.abs(index + 1 - errorLine) <= 3 && TEMPLATE_LINE.test(each);
    const line = text.split(/\r\n?|\n/).findIndex(isCause) + 1;
    throw line > 0 ? InputError.at({ file, line }, UNRENDERED) : error;
  }
}

/** Envoy's and Spring's files often reach a cluster inside a ConfigMap. */
function embeddedIn(configMap: Setting): Setting[] {
  return configMap.get("data").children.flatMap((entry) => {
    const { key, value, location } = entry;
    if (!/\.(?:ya?ml|json)$/.test(key) || typeof value !== "string" || !EMBEDDED_CONFIG.test(value)) return [];
    return parse({ file: `${location.file} (${nameOf(configMap)}/${key})`, text: value });
  });
}

function unpack(document: Setting): Setting[] {
  if (Array.isArray(document.value)) return document.children.flatMap(unpack);
  if (document.has("kind") && document.has("items")) return document.get("items").items().flatMap(unpack);
  if (resourcesOf([document], ["ConfigMap"]).length > 0) return embeddedIn(document);
  return document.children.length > 0 ? [document] : [];
}

/** Each mapping that the files hold, out of any lists around it. */
export function documentsOf(texts: readonly ConfigText[]): Setting[] {
  return texts.flatMap(parse).flatMap(unpack);
}
