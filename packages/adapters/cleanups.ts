/** What to undo after a gateway's case. It may be run while the gateway is still starting. */
export class Cleanups {
  readonly #steps: (() => unknown)[] = [];
  #running: Promise<void> | undefined;

  /** Once `run` has been called it also throws, so that nothing more is started. */
  add(step: () => unknown): void {
    this.#steps.push(step);
    if (this.#running) throw new Error('the gateway was stopped');
  }

  /** Takes each step once, the last first, even if one throws. It waits for earlier calls. */
  run(): Promise<void> {
    return (this.#running = Promise.allSettled([this.#running]).then(() => this.#takeSteps()));
  }

  async #takeSteps(): Promise<void> {
    const step = this.#steps.pop();
    try {
      await step?.();
    } finally {
      if (step) await this.#takeSteps();
    }
  }
}
