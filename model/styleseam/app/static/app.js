// Starts whatever the page has: fields for files, forms that are kept, progress, and a report.

import { setUpFields } from "./fields.js";
import { setUpNames } from "./names.js";
import { followJob } from "./progress.js";

const form = document.querySelector("form[data-keep]");
if (form) {
  keepTyping(form);
  setUpFields(form);
  setUpNames(form);
}
document.querySelectorAll("[data-status]").forEach(followJob);
document.querySelectorAll("form[data-confirm]").forEach(askFirst);
document.querySelectorAll("iframe").forEach(printReport);
document.querySelector("main .fault[tabindex]")?.focus();

// A page that the Back button brings out of memory may be out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A double click would start a job twice.
let lastSubmit = -Infinity;
addEventListener("submit", (event) => {
  const DOUBLE_CLICK = 1000; // milliseconds
  if (event.timeStamp - lastSubmit < DOUBLE_CLICK) event.preventDefault();
  if (!event.defaultPrevented) lastSubmit = event.timeStamp;
});

/** Sends what has been typed to the server, so that a reload does not lose it. */
function keepTyping(form) {
  const PAUSE = 400; // milliseconds
  let timer;
  const send = () => {
    clearTimeout(timer);
    const body = new URLSearchParams(new FormData(form));
    fetch("?keep", { method: "POST", body }).catch(() => {}); // Submitting will tell of a fault.
  };
  form.addEventListener("input", (event) => {
    if (!event.target.name) return;
    clearTimeout(timer);
    timer = setTimeout(send, PAUSE);
  });
  form.addEventListener("change", (event) => event.target.name && send());
  form.addEventListener("submit", () => clearTimeout(timer));
}

function askFirst(form) {
  form.addEventListener("submit", (event) => {
    if (!confirm(form.dataset.confirm)) event.preventDefault();
  });
}

/** Prints the report itself, which knows where its pages break, and not the frame around it. */
function printReport(frame) {
  const print = () => frame.contentWindow.print();
  const onKey = (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key === "p") {
      event.preventDefault();
      print();
    }
  };
  document.querySelector("#print").addEventListener("click", print);
  addEventListener("keydown", onKey);
  const listenInside = () => frame.contentWindow.addEventListener("keydown", onKey);
  listenInside(); // The report may have loaded already.
  frame.addEventListener("load", listenInside);
  // The browser's own menu prints this page, so the frame must then be as tall as the report.
  addEventListener("beforeprint", () => {
    const PAPER_WIDTH = "40rem";
    frame.style.width = PAPER_WIDTH;
    const height = frame.contentDocument.documentElement.scrollHeight;
    frame.style.width = "";
    frame.style.setProperty("--report-height", `${height}px`);
  });
}
