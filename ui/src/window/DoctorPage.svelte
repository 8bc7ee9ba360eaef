<script lang="ts">
  import { runDoctor } from "../lib/api";
  import { t } from "../lib/i18n";
  import type { CheckLevel, DoctorCheck, DoctorReport } from "../lib/types";
  import PageLayout from "./PageLayout.svelte";
  import StatusRow from "./StatusRow.svelte";

  const { onBack }: { onBack: () => void } = $props();

  const LEVEL_ORDER: CheckLevel[] = ["failure", "warning", "ok"];
  /** `null` while the checks are running. */
  let report: DoctorReport | null = $state.raw(null);

  async function loadReport(): Promise<void> {
    report = null;
    report = await runDoctor();
  }

  function getTitle(): string {
    if (report === null) {
      return t("doctor-running");
    }
    return report.ok ? t("doctor-passed") : t("doctor-failed");
  }

  function sortByLevel(checks: DoctorCheck[]): DoctorCheck[] {
    return LEVEL_ORDER.flatMap((level) => checks.filter((check) => check.level === level));
  }

  loadReport();
</script>

<PageLayout title={getTitle()}>
  {#snippet toolbar()}
    <button onclick={onBack}>{t("card-back")}</button>
    <button disabled={!report} onclick={loadReport}>{t("doctor-again")}</button>
  {/snippet}
  <ul>
    {#each sortByLevel(report?.checks ?? []) as check, index (index)}
      <StatusRow level={check.level} message={check.finding} fix={check.fix} />
    {/each}
  </ul>
</PageLayout>
