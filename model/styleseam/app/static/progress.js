// Shows how far a job has come, and reloads the page when it ends.

const FIRST_PAUSE = 100; // milliseconds
const LONGEST_PAUSE = 700;

// A reload would undo a click that is already leading elsewhere.
let isLeaving = false;

export async function followJob(element) {
  addEventListener("beforeunload", () => (isLeaving = true));
  const text = element.querySelector("p");
  const bar = element.querySelector("progress");
  for (let pause = FIRST_PAUSE; ; pause = Math.min(1.1 * pause, LONGEST_PAUSE)) {
    let status;
    try {
      const response = await fetch(element.dataset.status);
      status = response.ok ? await response.json() : { ended: true };
    } catch {
      text.textContent = "styleseam has stopped, and this job with it.";
      bar?.remove();
      return;
    }
    if (isLeaving) return;
    if (status.ended) return location.reload();
    // A screen reader says the text again whenever it is set.
    if (text.textContent !== status.text) text.textContent = status.text;
    if (bar && status.total) {
      bar.max = status.total;
      bar.value = status.done;
    } else {
      bar?.removeAttribute("value");
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
