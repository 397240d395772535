// The tasks that this browser has done. Nothing of it goes to a server.
/** @typedef {{ version: 1, done: Record<string, string[]>, last?: string }} Progress `done` has tasks' names by slug. */

const KEY = "mathviz.progress";

/** @returns {Progress} */
export function loadProgress() {
  try {
    const stored = JSON.parse(localStorage[KEY]);
    if (stored.version === 1 && stored.done) return stored;
  } catch {
    // There is none yet, or storage is blocked.
  }
  return { version: 1, done: {} };
}

/** Other tabs may have added to it, so each change starts from what is stored. @param {(progress: Progress) => void} change */
export function updateProgress(change) {
  const progress = loadProgress();
  change(progress);
  try {
    localStorage[KEY] = JSON.stringify(progress);
  } catch {}
}

export const clearProgress = () => localStorage.removeItem(KEY);
