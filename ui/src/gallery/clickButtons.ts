const POLL_INTERVAL_MS = 100;

/** Clicks the buttons with the accessible names in `names`, each as soon as it is enabled. */
export async function clickButtons(names: string[]): Promise<void> {
  for (const name of names) {
    const button = await waitForButton(name);
    button.click();
  }
}

async function waitForButton(name: string): Promise<HTMLButtonElement> {
  while (true) {
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    for (const button of document.querySelectorAll("button")) {
      const accessibleName = button.getAttribute("aria-label") ?? button.textContent.trim();
      if (accessibleName === name && !button.disabled) {
        return button;
      }
    }
  }
}
