<!-- Lists the samples, and displays the selected one in each language and colour scheme. -->
<script lang="ts">
  import { POPUP_SAMPLES } from "./popupSamples";
  import { WINDOW_SAMPLES } from "./windowSamples";

  const LANGUAGES = ["en", "es"];
  const COLOR_SCHEMES = ["light", "dark"];
  const SECTIONS = [
    { page: "window", sampleNames: Object.keys(WINDOW_SAMPLES) },
    { page: "popup", sampleNames: Object.keys(POPUP_SAMPLES) },
  ];
  const DEFAULT_HASH = "#popup/command";

  /** `#PAGE/SAMPLE`. It is in the URL, so that a reload keeps the selection. */
  let hash: string = $state(location.hash || DEFAULT_HASH);
  const [selectedPage, selectedSample] = $derived(hash.slice(1).split("/"));
</script>

<svelte:window onhashchange={() => (hash = location.hash || DEFAULT_HASH)} />

<div class="gallery">
  <nav>
    {#each SECTIONS as { page, sampleNames } (page)}
      <h1>{page}.html</h1>
      {#each sampleNames as name (name)}
        {const href = $derived(`#${page}/${name}`)}
        <a {href} aria-current={href === hash}>{name}</a>
      {/each}
    {/each}
  </nav>
  <main>
    {#key hash}
      {#each LANGUAGES as language (language)}
        {#each COLOR_SCHEMES as colorScheme (colorScheme)}
          <figure>
            <figcaption class="secondary-text">{language}, {colorScheme}</figcaption>
            <!-- A frame's `prefers-color-scheme` follows the `color-scheme` of its element. -->
            <iframe
              title="{selectedSample}, {language}, {colorScheme}"
              src="/{selectedPage}.html?sample={selectedSample}&language={language}"
              class={selectedPage}
              style:color-scheme={colorScheme}
            ></iframe>
          </figure>
        {/each}
      {/each}
    {/key}
  </main>
</div>

<style>
  .gallery {
    display: grid;
    grid-template-columns: 260px 1fr;
    height: 100vh;
    background: var(--color-surface);
  }

  nav {
    padding: 0 12px 12px;
    border-right: 1px solid var(--color-border);
    overflow: hidden auto;
    background: var(--color-background);
  }

  h1 {
    padding: 12px 8px 4px;
  }

  a {
    display: block;
    padding: 2px 8px;
    border-radius: 6px;
    color: inherit;
    text-decoration: none;
    overflow-wrap: anywhere;
  }

  a:hover,
  a[aria-current="true"] {
    background: var(--color-border);
  }

  main {
    display: grid;
    grid-template-columns: repeat(2, max-content);
    gap: 16px;
    align-content: start;
    padding: 16px;
    overflow: auto;
  }

  iframe {
    display: block;
    border: 0;
  }

  /* The main window's default size. The mock API sets the size of a popup. */
  .window {
    width: 880px;
    height: 600px;
    outline: 1px solid var(--color-border);
  }
</style>
