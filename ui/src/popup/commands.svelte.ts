import { answerCard, answerInTerminal, muteCardProject } from "../lib/api";
import type { Decision, Mute } from "../lib/types";

/** Sends the commands that end one request, and records the error if the app refuses one. */
export class CardCommands {
  /** The localized reason why the app refused the last command. */
  error: string | null = $state(null);
  readonly #requestId: number;

  constructor(requestId: number) {
    this.#requestId = requestId;
  }

  sendDecision(decision: Decision): Promise<void> {
    return this.#recordError(answerCard(this.#requestId, decision));
  }

  dismissCard(): Promise<void> {
    return this.#recordError(answerCard(this.#requestId, null));
  }

  answerInTerminal(): Promise<void> {
    return this.#recordError(answerInTerminal(this.#requestId));
  }

  muteProject(mute: Mute): Promise<void> {
    return this.#recordError(muteCardProject(this.#requestId, mute));
  }

  clearError(): void {
    this.error = null;
  }

  async #recordError(result: Promise<void>): Promise<void> {
    this.clearError();
    try {
      await result;
    } catch (error) {
      this.error = String(error);
    }
  }
}
