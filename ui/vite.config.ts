import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig, type Plugin } from "vite";

/** For `npm run dev` only: connects the pages to the mock API instead of the app. */
const mockApiPlugin: Plugin = {
  name: "sayso-mock-api",
  apply: "serve",
  config: () => ({
    resolve: { alias: [{ find: /^(.*\/lib)\/api$/, replacement: "$1/api.mock" }] },
    server: {
      fs: { allow: [".", "../crates/common/locales", "../icons", "../tests/snapshots/cards"] },
    },
  }),
  transformIndexHtml: () => [
    {
      tag: "script",
      attrs: { type: "module", src: "/src/gallery/windowGlobals.ts" },
      injectTo: "head-prepend",
    },
  ],
};

export default defineConfig({
  plugins: [svelte({ configFile: false }), mockApiPlugin],
  build: {
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    target: "safari15",
    rolldownOptions: { input: ["popup.html", "window.html"] },
  },
});
