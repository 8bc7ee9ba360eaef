<!-- The agent's questions. In a single-select one, a choice and free text exclude each other. -->
<script lang="ts">
  import CodeText from "../lib/CodeText.svelte";
  import { t } from "../lib/i18n";
  import type { Question, QuestionAnswer } from "../lib/types";
  import ChoiceInput from "./ChoiceInput.svelte";
  import type { Draft } from "./draft.svelte";
  import { updateSelection } from "./selection";

  interface Props {
    questions: Question[];
    /** The card's heading. A question with the same text is not repeated. */
    heading: string;
    draft: Draft;
  }

  const { questions, heading, draft }: Props = $props();

  function setChoice(
    answer: QuestionAnswer,
    question: Question,
    choiceIndex: number,
    isChecked: boolean,
  ): void {
    const isMultiSelect = question.is_multi_select;
    const indices = updateSelection(answer.choice_indices, choiceIndex, isChecked, isMultiSelect);
    indices.sort((left, right) => left - right);
    answer.choice_indices = indices;
    if (!isMultiSelect) {
      answer.free_text = "";
    }
  }

  function setFreeText(answer: QuestionAnswer, question: Question, text: string): void {
    answer.free_text = text;
    if (!question.is_multi_select && text !== "") {
      answer.choice_indices = [];
    }
  }
</script>

{#each questions as question, questionIndex (questionIndex)}
  {const answer = $derived(draft.answers[questionIndex])}
  {#if answer}
    <fieldset aria-label={question.text}>
      {#if question.text !== heading}<legend>{question.text}</legend>{/if}
      {#each question.choices as choice, choiceIndex (choiceIndex)}
        <ChoiceInput
          label={choice.label}
          radioGroup={question.is_multi_select ? undefined : `question-${questionIndex}`}
          checked={answer.choice_indices.includes(choiceIndex)}
          onChange={(isChecked) => setChoice(answer, question, choiceIndex, isChecked)}
        >
          <b>{choice.label}</b>
          <span class="secondary-text">{choice.description}</span>
          {#if choice.preview}<pre><CodeText text={choice.preview} /></pre>{/if}
        </ChoiceInput>
      {/each}
      <input
        type="text"
        aria-label={t("card-free-text")}
        placeholder={t("card-free-text")}
        value={answer.free_text}
        oninput={(event) => setFreeText(answer, question, event.currentTarget.value)}
      />
    </fieldset>
  {/if}
{/each}

<style>
  b {
    font-weight: 600;
  }

  pre {
    width: 100%;
  }
</style>
