// The fields for files. Each file goes to the server as it is dropped, and any fault shows at once.

const LISTED_FAULTS = 5;
const STOPPED = "styleseam has stopped, or this form was deleted. Start again.";

export function setUpFields(form) {
  if (!form.dataset.limits) return;
  const limits = JSON.parse(form.dataset.limits);
  const fields = [...form.querySelectorAll(".field")].map((box) => new Field(box, limits));

  // A file that misses its field would replace the page.
  for (const type of ["dragover", "drop"]) {
    addEventListener(type, (event) => hasFiles(event) && event.preventDefault());
  }
  form.addEventListener("submit", async (event) => {
    if (!fields.some((field) => field.pending)) return;
    event.preventDefault();
    await Promise.all(fields.map((field) => field.queue));
    // The user should see that a file was refused before going on without it.
    if (!fields.some((field) => field.faults.hasChildNodes())) form.requestSubmit();
  });
}

class Field {
  constructor(box, limits) {
    this.box = box;
    this.limits = limits;
    this.takesMany = "many" in box.dataset;
    this.status = box.querySelector(".status");
    this.faults = box.querySelector(".faults");
    this.queue = Promise.resolve();
    this.pending = 0;
    this.show(JSON.parse(box.dataset.entries));

    for (const input of box.querySelectorAll("input[type=file]")) {
      input.addEventListener("change", () => {
        const files = [...input.files];
        input.value = "";
        const path = (file) => file.webkitRelativePath || file.name;
        this.enqueue(() => this.add(files.map((file) => ({ file, path: path(file) }))));
      });
    }
    box.addEventListener("dragover", (event) => box.classList.toggle("dragging", hasFiles(event)));
    box.addEventListener("dragleave", () => box.classList.remove("dragging"));
    box.addEventListener("drop", (event) => {
      box.classList.remove("dragging");
      if (!hasFiles(event)) return;
      // The items can be read only during the event.
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const dropped = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
      this.enqueue(async () => this.add(await filesOf(dropped, limits.files + 1)));
    });
  }

  /** Runs the field's changes one after another. */
  enqueue(change) {
    this.pending += 1;
    this.queue = this.queue.then(async () => {
      this.report([]);
      try {
        await change();
      } catch (error) {
        const isUnread = error instanceof DOMException;
        this.report([isUnread ? "That could not be read from its disk." : STOPPED]);
        this.status.textContent = "";
      }
      this.pending -= 1;
    });
  }

  async add(files) {
    const refusal = this.refusalOf(files);
    if (refusal) return this.report([refusal]);
    const rename = this.renamer(files);
    const faults = [];
    let entries = this.entries;
    for (const [number, { file, path }] of files.entries()) {
      this.status.textContent = `Adding ${number + 1} of ${files.length}…`;
      const limit = this.limits.bySuffix[suffixOf(path).toLowerCase()] ?? this.limits.text;
      if (file.size > limit) {
        faults.push(`${path}: larger than the limit of ${megabytes(limit)}`);
      } else if (!(await isReadable(file))) {
        faults.push(`${path}: cannot be read; it may be open in another program, or not downloaded`);
      } else {
        const reply = await this.request("PUT", rename(path), file);
        entries = reply.entries;
        if (reply.fault) faults.push(reply.fault);
      }
    }
    this.status.textContent = faults.length < files.length ? "Added." : "";
    this.show(entries);
    this.report(faults.map((fault) => `Not added: ${fault}`));
  }

  /** Says why none of the files is taken, if that is so. */
  refusalOf(files) {
    if (!files.length) return "That folder holds no files.";
    const name = topOf(files[0].path);
    if (!this.takesMany) {
      if (files[0].path !== name) return `${name}: a folder, and this takes one text.`;
      return files.length > 1 ? `This takes one text, and ${files.length} were dropped.` : null;
    }
    const total = (items, count) => items.reduce((sum, item) => sum + count(item), 0);
    if (files.length + total(this.entries, (entry) => entry.files) > this.limits.files) {
      return `${name}: would pass the limit of ${this.limits.files.toLocaleString("en")} files.`;
    }
    const bytes = total(files, ({ file }) => file.size);
    if (bytes + total(this.entries, (entry) => entry.size) > this.limits.bytes) {
      return `${name}: would pass the limit of ${megabytes(this.limits.bytes)}.`;
    }
    return null;
  }

  /** Returns a function that numbers a name that the field has, as a second essay.docx needs. */
  renamer(files) {
    const taken = new Set(this.takesMany ? this.entries.map(({ name }) => name.toLowerCase()) : []);
    const names = new Map();
    for (const { path } of files) {
      const top = topOf(path);
      if (names.has(top)) continue;
      const suffix = top === path ? suffixOf(top) : "";
      const stem = top.slice(0, top.length - suffix.length);
      const isZip = suffix.toLowerCase() === ".zip"; // It may be listed as a folder.
      const isTaken = (base) => taken.has(`${base}${suffix}`.toLowerCase())
        || (isZip && taken.has(base.toLowerCase()));
      let base = stem;
      for (let copy = 2; isTaken(base); copy += 1) base = `${stem} (${copy})`;
      taken.add(`${base}${suffix}`.toLowerCase());
      names.set(top, `${base}${suffix}`);
    }
    return (path) => names.get(topOf(path)) + path.slice(topOf(path).length);
  }

  async remove(name) {
    this.show((await this.request("DELETE", name)).entries);
    this.status.textContent = `Removed ${name}.`;
    this.box.querySelector("input").focus();
  }

  async request(method, name, body) {
    const url = `${this.box.dataset.url}?${new URLSearchParams({ name })}`;
    return (await fetch(url, { method, body })).json();
  }

  show(entries) {
    this.entries = entries;
    const rows = entries.map((entry) => {
      const button = element("button", "Remove");
      button.type = "button";
      button.ariaLabel = `Remove ${entry.name}`;
      button.addEventListener("click", () => this.enqueue(() => this.remove(entry.name)));
      const row = element("li", "");
      row.append(element("span", entry.name), element("span", extentOf(entry), "hint"), button);
      return row;
    });
    this.box.querySelector(".entries").replaceChildren(...rows);
  }

  report(faults) {
    const lines = faults.slice(0, LISTED_FAULTS);
    if (faults.length > lines.length) lines.push(`And ${faults.length - lines.length} more.`);
    this.faults.replaceChildren(...lines.map((line) => element("p", line, "fault")));
  }
}

/** Lists up to about `most` of the files in what was dropped, each with its path. */
async function filesOf(dropped, most) {
  const files = [];
  const visit = async (entry) => {
    if (files.length >= most) return;
    if (entry instanceof File) {
      files.push({ file: entry, path: entry.name });
    } else if (entry.isFile) {
      const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
      files.push({ file, path: entry.fullPath.slice(1) });
    } else {
      const reader = entry.createReader();
      const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      // A folder gives a hundred entries at a time.
      for (let batch = await next(); batch.length; batch = await next()) {
        for (const child of batch) await visit(child);
      }
    }
  };
  for (const entry of dropped) await visit(entry);
  return files;
}

function isReadable(file) {
  return file.slice(0, 1).arrayBuffer().then(() => true, () => false);
}

function extentOf({ is_folder, files, members, words, size }) {
  if (is_folder || members) return counted(members ?? files, "file");
  return words ? counted(words, "word") : `${Math.ceil(size / 1000).toLocaleString("en")} kB`;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
const topOf = (path) => path.split("/")[0];
const suffixOf = (path) => path.match(/(?<=[^/])\.[^./]+$/)?.[0] ?? "";
const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en")} MB`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
