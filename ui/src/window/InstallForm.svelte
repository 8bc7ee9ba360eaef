<!-- Previews the change to an agent's settings file, and applies it on confirmation. -->
<script lang="ts">
  import { untrack } from "svelte";
  import appIcon from "../../../icons/icon.svg";
  import { applyInstall, planInstall } from "../lib/api";
  import { t } from "../lib/i18n";
  import Menu from "../lib/Menu.svelte";
  import type { MenuItem } from "../lib/menuItems";
  import { trackDependencies } from "../lib/reactivity";
  import type { InstallAction, InstallPreview, SettingsFile } from "../lib/types";
  import InstallPlan from "./InstallPlan.svelte";
  import { recordError } from "./lastError.svelte";

  type InstallTarget = Pick<SettingsFile, "agent" | "path">;

  interface Props {
    initialTarget: InstallTarget;
    /** The settings files that the user can choose instead of `initialTarget`. */
    candidateFiles: SettingsFile[];
    isFirstRun: boolean;
    isAutostartEnabled: boolean;
    onClose: (isInstalled: boolean) => void;
  }

  const { initialTarget, candidateFiles, isFirstRun, isAutostartEnabled, onClose }: Props =
    $props();

  let { agent, path }: InstallTarget = $state(untrack(() => initialTarget));
  let shouldEnableAutostart: boolean = $state(untrack(() => isFirstRun));
  let shouldReplaceNotifiers: boolean = $state(false);
  /** Incremented to request a new plan for the same inputs. */
  let retryCount: number = $state(0);
  let preview: InstallPreview | null = $state.raw(null);
  let planError: string | null = $state(null);
  let pendingCallCount: number = $state(0);

  const profiles = $derived(candidateFiles.filter((file) => file.agent.id === agent.id));
  const otherAgentFile = $derived(candidateFiles.find((file) => file.agent.id !== agent.id));

  // `applyInstall` applies the app's most recent plan. Plans are requested one at a time, so that
  // it is the one displayed.
  let planQueue: Promise<void> = Promise.resolve();
  $effect(() => {
    trackDependencies(retryCount);
    const agentId = agent.id;
    const targetPath = path.trim();
    const action: InstallAction = {
      kind: "connect",
      should_enable_autostart: shouldEnableAutostart,
      should_replace_notifiers: shouldReplaceNotifiers,
    };
    untrack(() => (pendingCallCount += 1));
    planQueue = planQueue.then(() => loadPreview(agentId, targetPath, action));
  });

  async function loadPreview(
    agentId: string,
    targetPath: string,
    action: InstallAction,
  ): Promise<void> {
    try {
      preview = targetPath === "" ? null : await planInstall(agentId, targetPath, action);
      planError = null;
    } catch (error) {
      preview = null;
      planError = String(error);
    }
    pendingCallCount -= 1;
  }

  async function applyPlan(): Promise<void> {
    pendingCallCount += 1;
    const isInstalled = await recordError(applyInstall());
    pendingCallCount -= 1;
    if (isInstalled) {
      onClose(true);
    } else {
      retryPlan();
    }
  }

  function retryPlan(): void {
    retryCount += 1;
  }

  function selectTarget(target: InstallTarget): void {
    agent = target.agent;
    path = target.path;
  }

  function getProfileItems(): MenuItem[] {
    return profiles.map((file) => ({ label: file.path, run: () => (path = file.path) }));
  }
</script>

<section>
  <header>
    <img src={appIcon} alt="" width="44" height="44" />
    <div>
      <h1>{t("window-connect-title", { agent: agent.name })}</h1>
      <p class="secondary-text">
        {isFirstRun ? t("window-connect-intro", { agent: agent.name }) : t("window-another-intro")}
      </p>
    </div>
  </header>
  <div class="target-selector">
    <input
      type="text"
      spellcheck="false"
      aria-label={t("window-path")}
      placeholder={t("window-path")}
      value={path}
      onchange={(event) => (path = event.currentTarget.value)}
    />
    {#if profiles.some((file) => file.path !== path)}
      <Menu label={t("window-profiles")} getItems={getProfileItems} />
    {/if}
    {#if otherAgentFile}
      <button onclick={() => selectTarget(otherAgentFile)}>
        {t("window-connect-instead", { agent: otherAgentFile.agent.name })}
      </button>
    {/if}
  </div>
  {#if planError}
    <!-- After its first paragraph, an error may contain hooks for the user to add manually. -->
    {const [cause, ...codeParagraphs] = $derived(planError.split("\n\n"))}
    <p class="error">{cause}</p>
    {#if codeParagraphs.length > 0}<pre>{codeParagraphs.join("\n\n")}</pre>{/if}
  {:else if preview}
    <InstallPlan {preview} />
    {#if preview.notifiers.length > 0}
      <div>
        <label>
          <input type="checkbox" bind:checked={shouldReplaceNotifiers} />{t("window-replace", {
            count: preview.notifiers.length,
          })}
        </label>
        <ul class="secondary-text">
          {#each preview.notifiers as notifier, index (index)}
            <li title={notifier}><code>{notifier}</code></li>
          {/each}
        </ul>
      </div>
    {/if}
  {/if}
</section>
<footer>
  {#if !isAutostartEnabled}
    <label>
      <input type="checkbox" bind:checked={shouldEnableAutostart} />{t("tray-autostart")}
    </label>
  {/if}
  {#if !isFirstRun}<button onclick={() => onClose(false)}>{t("window-cancel")}</button>{/if}
  {#if planError}
    <button class="primary" disabled={pendingCallCount > 0} onclick={retryPlan}>
      {t("window-retry")}
    </button>
  {:else}
    <button class="primary" disabled={pendingCallCount > 0 || !preview} onclick={applyPlan}>
      {t("window-connect")}
    </button>
  {/if}
</footer>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 10px;
    min-height: 0;
    padding: 16px 18px 12px;
    overflow: hidden auto;
    overflow-wrap: anywhere;
  }

  header,
  label,
  .target-selector {
    display: flex;
    gap: 8px;
    align-items: center;
  }

  header {
    gap: 14px;
    margin-bottom: 4px;
  }

  h1 {
    font-size: 17px;
    line-height: 26px;
  }

  label {
    margin-right: auto;
  }

  [type="checkbox"] {
    accent-color: var(--color-primary);
  }

  .target-selector button {
    flex: none;
  }

  ul {
    max-height: 76px;
    padding-left: 21px;
    overflow: hidden auto;
  }

  li {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  pre {
    overflow: auto;
  }

  .error {
    color: var(--color-error);
    user-select: text;
  }

  footer {
    padding-inline: 18px;
  }
</style>
