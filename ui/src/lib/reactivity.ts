/**
 * Makes the enclosing `$effect` rerun when one of `values` changes. Svelte records a dependency
 * when the caller evaluates the argument, so the body is empty.
 */
export const trackDependencies: (...values: unknown[]) => void = () => {};
