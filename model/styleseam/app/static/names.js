// Offers the names that a page has, wherever a file's writer is chosen.

// Every pupil in every list would be too much for a large class, so later lists wait for the focus.
const MOST_OPTIONS = 5000;

export function setUpNames(form) {
  const boxes = [...form.querySelectorAll("input[data-file]")];
  const lists = [...form.querySelectorAll("select[data-pupils]")];
  const filled = new Set();
  const fill = (list) => {
    filled.add(list);
    offerPupils(list, boxes);
  };
  lists.slice(0, MOST_OPTIONS / boxes.length).forEach(fill);
  for (const type of ["focusin", "pointerdown"]) {
    form.addEventListener(type, ({ target }) => {
      if (target.matches("select[data-pupils]") && !filled.has(target)) fill(target);
    });
  }
  form.addEventListener("change", ({ target }) => {
    if (!target.dataset.file) return;
    const affected = (list) => filled.has(list) || list.value === target.dataset.file;
    lists.filter(affected).forEach(fill);
  });

  // Whoever ends a name with Enter has not yet asked to start.
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".whose input")) event.preventDefault();
  });

  const suggestions = form.querySelector("datalist");
  if (suggestions) {
    const suggest = () => {
      const names = new Set([...form.querySelectorAll("input[list]")].map((box) => box.value));
      suggestions.replaceChildren(...[...names].filter(Boolean).map((name) => new Option(name)));
    };
    suggest();
    form.addEventListener("change", suggest);
  }
}

/** Gives a list each pupil once. An option's value is one of that pupil's files. */
function offerPupils(list, boxes) {
  const chosen = list.value;
  const files = new Map();
  for (const box of boxes) {
    const name = box.value.trim();
    if (name && (!files.has(name) || box.dataset.file === chosen)) {
      files.set(name, box.dataset.file);
    }
  }
  const names = [...files.keys()].sort(new Intl.Collator().compare);
  const options = names.map((name) => new Option(name, files.get(name)));
  list.replaceChildren(list.options[0], ...options);
  list.value = options.some((option) => option.value === chosen) ? chosen : "";
}
