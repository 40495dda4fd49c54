
// Keeps what a tester fills in, in this browser, and saves the verdicts as a table for `runorder record`.
"use strict";

const KEY = `runorder ${document.body.dataset.key}`;
const COLUMNS = ["position", "id", "title", "environment", "verdict", "defects", "note", "tester", "date"];
const CAUSES = { fail: "failed", blocked: "was blocked", skip: "was skipped" };
const fields = [...document.querySelectorAll("input, textarea")];
const tests = [...document.querySelectorAll("article")];
const allPlaces = new Set([...document.querySelectorAll(".doubt")].map((check) => check.dataset.place));
const byId = (id) => document.getElementById(id);
const verdictOf = (test) => test.querySelector("input[type=radio]:checked")?.value ?? "";
let canKeep = true;

function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    canKeep = false;
    return {};
  }
}

// Only one field is written at a time, so that a second tab loses nothing.
function keep(values) {
  const kept = { since: Date.now(), ...load(), ...values };
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    canKeep = false;
  }
  showProgress();
}

function restore() {
  const kept = load();
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = kept[field.name] === true;
    else if (field.type === "radio") field.checked = kept[field.name] === field.value;
    else field.value = kept[field.name] ?? "";
    if (field.type === "radio") {
      field.dataset.chosen = field.checked;
      field.closest("article").dataset.date = kept[`${field.name} date`] ?? "";
    }
  }
  showProgress();
}

function showProgress() {
  const verdicts = tests.map(verdictOf).filter(Boolean);
  const failed = verdicts.filter((verdict) => verdict === "fail").length;
  byId("progress").textContent = `${verdicts.length} of ${tests.length} done${failed ? `, ${failed} failed` : ""}`;
  byId("next").disabled = verdicts.length === tests.length;
  const { since } = load();
  let note = "What you fill in stays in this browser. Save the results to hand them in.";
  if (since) note = `Filled in since ${new Date(since).toLocaleString()}, and kept in this browser.`;
  if (!canKeep) note = "This browser keeps nothing for this page: save the results before you close it.";
  byId("kept").textContent = note;
  showDoubts();
}

// What a test that did not pass needed or should have left is in doubt, until someone has seen it.
function showDoubts() {
  // By place: why it is in doubt, and how many of it have been seen since.
  const doubts = new Map();
  const lastDone = tests.findLastIndex(verdictOf);
  for (const [index, test] of tests.entries()) {
    const verdict = verdictOf(test);
    for (const check of test.querySelectorAll(".doubt")) showCheck(check, doubts, verdict === "pass");
    const places = (name) => test.dataset[name].split(" ");
    if (verdict === "pass") {
      for (const place of places("settled")) doubts.delete(place);
      for (const place of places("shrunk")) if (doubts.has(place)) doubts.get(place).seen = 0;
    } else if (verdict || index < lastDone) {
      const cause = `${test.dataset.id} ${CAUSES[verdict] ?? "has no verdict"}`;
      const mayHarmAnything = verdict === "fail" && "drafted" in test.dataset;
      for (const place of mayHarmAnything ? allPlaces : places("touched")) doubts.set(place, { cause, seen: 0 });
    }
  }
}

function showCheck(check, doubts, hasPassed) {
  const doubt = doubts.get(check.dataset.place);
  const least = Number(check.dataset.least);
  check.hidden = !doubt || (least > 0 && doubt.seen >= least);
  if (check.hidden) return;
  check.querySelector(".cause").textContent = doubt.cause;
  if (!hasPassed && !check.querySelector("input").checked) return;
  if (least > 0) doubt.seen = least;
  else doubts.delete(check.dataset.place);
}

// A second click takes a verdict back.
function chooseVerdict(radio) {
  radio.checked = radio.dataset.chosen !== "true";
  for (const other of radio.closest(".verdicts").querySelectorAll("input")) other.dataset.chosen = other.checked;
  const test = radio.closest("article");
  test.dataset.date = isoDate(new Date());
  keep({ [radio.name]: verdictOf(test), [`${radio.name} date`]: test.dataset.date });
  test.querySelector(".note").placeholder = verdictOf(test) === "blocked" ? "Why is it blocked?" : "Note";
}

// "2026-03-02T14:05:09+01:00"
function isoDate(date) {
  const offset = -date.getTimezoneOffset();
  const local = new Date(date.getTime() + offset * 60_000).toISOString().slice(0, 19);
  const hoursAndMinutes = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  return `${local}${offset < 0 ? "-" : "+"}${hoursAndMinutes}`;
}

// A spreadsheet would run a cell that opens with one of these signs, so it gets a ' that Runorder drops again.
function csvCell(text) {
  const guarded = /^'*[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return `"${guarded.replaceAll('"', '""')}"`;
}

function saveResults() {
  const [environment, tester] = ["environment", "tester"].map((name) => document.querySelector(`[name=${name}]`).value.trim());
  const lines = [COLUMNS.join(",")];
  for (const test of tests) {
    const [defects, note] = [".defects", ".note"].map((field) => test.querySelector(field).value);
    const { position, id, title, date } = test.dataset;
    const verdict = verdictOf(test);
    lines.push([position, id, title, environment, verdict, defects, note, tester, verdict ? date : ""].map(csvCell).join(","));
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
  link.download = `${document.title} results.csv`;
  link.click();
}

function clearAll() {
  if (!confirm("Clear every tick, verdict and note in this guide?")) return;
  if (canKeep) localStorage.removeItem(KEY);
  restore();
}

document.addEventListener("input", ({ target }) => {
  if (target.type !== "radio") keep({ [target.name]: target.type === "checkbox" ? target.checked : target.value });
});
document.addEventListener("click", ({ target }) => {
  if (target.type === "radio") chooseVerdict(target);
});
addEventListener("storage", ({ key }) => {
  if (key === KEY) restore();
});
addEventListener("beforeunload", (event) => {
  if (!canKeep && tests.some(verdictOf)) event.preventDefault();
});
byId("next").onclick = () => tests.find((test) => !verdictOf(test))?.scrollIntoView();
byId("save").onclick = saveResults;
byId("clear").onclick = clearAll;
for (const part of document.querySelectorAll("nav, #keeping")) part.hidden = false;
restore();
