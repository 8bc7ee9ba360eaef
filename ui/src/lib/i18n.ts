import { FluentBundle, FluentResource, type FluentVariable } from "@fluent/bundle";

const CATALOGUE_FILES = import.meta.glob<string>("../../../crates/common/locales/*/*.ftl", {
  query: "?raw",
  import: "default",
  eager: true,
});

// The app sets `window.language` before the page loads.
const language = "language" in window && window.language === "es" ? "es" : "en";
document.documentElement.lang = language;

const bundle = new FluentBundle(language, { useIsolating: false });
for (const [path, source] of Object.entries(CATALOGUE_FILES)) {
  if (path.includes(`/${language}/`)) {
    bundle.addResource(new FluentResource(source));
  }
}

/**
 * Formats the message `id` from the Fluent catalogue, which the Rust code shares. Pass `id` as a
 * string literal: the catalogue test searches the source for the ids in use.
 */
export function t(id: string, args?: Record<string, FluentVariable>): string {
  const pattern = bundle.getMessage(id)?.value;
  return pattern ? bundle.formatPattern(pattern, args) : id;
}
