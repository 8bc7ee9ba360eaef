import { mount, type Component } from "svelte";
import "./theme.css";

/** Mounts `page` after the fonts have loaded, so that its layout is final when it is measured. */
export async function mountPage(page: Component): Promise<void> {
  // The webview's context menu has reload and navigation commands.
  addEventListener("contextmenu", (event) => event.preventDefault());
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  mount(page, { target: document.body });
}
