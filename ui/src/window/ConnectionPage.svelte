<!-- The install status of each settings file, or the install form. -->
<script lang="ts">
  import { applyInstall, planInstall, showDemo } from "../lib/api";
  import { t } from "../lib/i18n";
  import type { AppState, SettingsFile } from "../lib/types";
  import InstallForm from "./InstallForm.svelte";
  import { recordError } from "./lastError.svelte";
  import PageLayout from "./PageLayout.svelte";
  import StatusRow from "./StatusRow.svelte";

  const { appState }: { appState: AppState } = $props();

  const status = $derived(appState.install_status);
  const isConnected = $derived(status.connection_state === "connected");
  const defaultFile = $derived(status.files[0]);
  const installedFiles = $derived(status.files.filter(hasHooks));
  const candidateFiles = $derived(
    status.files.filter((file) => !hasHooks(file) && !file.is_managed),
  );
  /** One file for each detected agent that has no file in `installedFiles`. */
  const suggestedFiles = $derived(candidateFiles.filter(isFirstFileOfAgent));
  /** The file that the user is about to connect or repair. */
  let selectedTarget: Pick<SettingsFile, "agent" | "path"> | null = $state.raw(null);

  function hasHooks(file: SettingsFile): boolean {
    return file.connection_state !== "unconnected";
  }

  function isFirstFileOfAgent(file: SettingsFile): boolean {
    const files = [...installedFiles, ...candidateFiles];
    return files.find((other) => other.agent.id === file.agent.id) === file;
  }

  function selectAnotherTarget(defaultAgent: SettingsFile["agent"]): void {
    selectedTarget = candidateFiles[0] ?? { agent: defaultAgent, path: "" };
  }

  function handleFormClose(isInstalled: boolean): void {
    const isFirstRun = selectedTarget === null;
    if (isInstalled && isFirstRun) {
      showDemo();
    }
    selectedTarget = null;
  }

  async function uninstallHooks(file: SettingsFile): Promise<void> {
    await planInstall(file.agent.id, file.path, { kind: "disconnect" });
    await applyInstall();
  }
</script>

{#if defaultFile && (selectedTarget !== null || installedFiles.length === 0)}
  <InstallForm
    initialTarget={selectedTarget ?? defaultFile}
    {candidateFiles}
    isFirstRun={selectedTarget === null}
    isAutostartEnabled={appState.is_autostart_enabled}
    onClose={handleFormClose}
  />
{:else if defaultFile}
  <PageLayout title={isConnected ? t("window-connected-title") : t("window-broken-title")}>
    {#snippet toolbar()}
      <button onclick={() => selectAnotherTarget(defaultFile.agent)}>
        {t("window-connect-another")}
      </button>
      <button onclick={showDemo}>{t("window-demo")}</button>
    {/snippet}
    {#if isConnected}<p class="secondary-text">{t("window-connected-intro")}</p>{/if}
    <ul>
      {#each status.blockers as blocker (blocker.cause)}
        <StatusRow level="failure" message={blocker.cause} fix={blocker.fix} />
      {/each}
      {#each installedFiles as file (file.path)}
        <StatusRow
          level={file.problem ? "failure" : "ok"}
          message={file.problem?.cause ?? file.path}
        >
          {#if !file.is_managed}
            <button onclick={() => recordError(uninstallHooks(file))}>
              {t("window-disconnect")}
            </button>
            {#if file.problem}
              <button class="primary" onclick={() => (selectedTarget = file)}>
                {t("window-repair")}
              </button>
            {/if}
          {/if}
        </StatusRow>
      {/each}
      {#each suggestedFiles as file (file.path)}
        <StatusRow
          level="warning"
          message={t("window-agent-not-connected", { agent: file.agent.name })}
        >
          <button onclick={() => (selectedTarget = file)}>
            {t("window-connect-agent", { agent: file.agent.name })}
          </button>
        </StatusRow>
      {/each}
    </ul>
  </PageLayout>
{/if}

<style>
  p {
    padding-bottom: 8px;
  }
</style>
