<!-- The fields of a form that an MCP server has requested. -->
<script lang="ts">
  import { t } from "../lib/i18n";
  import type { FieldKind, FormField } from "../lib/types";
  import ChoiceInput from "./ChoiceInput.svelte";
  import type { Draft } from "./draft.svelte";
  import { updateSelection } from "./selection";

  const { fields, draft }: { fields: FormField[]; draft: Draft } = $props();

  const PLACEHOLDERS: Partial<Record<FieldKind["name"], string>> = {
    date: "2027-01-31",
    date_time: "2027-01-31T18:00:00Z",
  };

  function scrollIntoView(element: HTMLElement): void {
    element.scrollIntoView({ block: "nearest" });
  }
</script>

{#each fields as { kind, title, description, is_required: isRequired }, index (index)}
  {const value = $derived(draft.fieldValues[index])}
  <fieldset>
    {#if kind.name !== "boolean"}
      <legend>
        {title}
        {#if isRequired}<small class="secondary-text">{t("card-required")}</small>{/if}
      </legend>
    {/if}
    {#if kind.name === "boolean"}
      <ChoiceInput
        label={title}
        checked={value === true}
        onChange={(isChecked) => (draft.fieldValues[index] = isChecked)}
      >
        {title}
      </ChoiceInput>
    {:else if kind.name === "choice" && Array.isArray(value)}
      {#each kind.options as [option, label], optionIndex (optionIndex)}
        <ChoiceInput
          {label}
          radioGroup={kind.is_multi_select ? undefined : `field-${index}`}
          checked={value.includes(option)}
          onChange={(isChecked) => {
            const selection = updateSelection(value, option, isChecked, kind.is_multi_select);
            draft.fieldValues[index] = selection;
          }}
        >
          {label}
        </ChoiceInput>
      {/each}
    {:else}
      <input
        type="text"
        aria-label={title}
        aria-required={isRequired}
        aria-invalid={Boolean(draft.fieldErrors[index])}
        placeholder={PLACEHOLDERS[kind.name]}
        {value}
        oninput={(event) => (draft.fieldValues[index] = event.currentTarget.value)}
      />
    {/if}
    {#if description}<p class="secondary-text">{description}</p>{/if}
    {#if draft.fieldErrors[index]}
      <p class="error" role="alert" {@attach scrollIntoView}>{draft.fieldErrors[index]}</p>
    {/if}
  </fieldset>
{/each}

<style>
  small,
  p {
    font-size: 12px;
    font-weight: 400;
  }

  .error {
    color: var(--color-error);
  }
</style>
