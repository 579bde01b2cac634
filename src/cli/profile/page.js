"use strict";
const { report, timeline } = JSON.parse(document.getElementById("data").textContent);
const byId = id => document.getElementById(id);

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= step && unit + 1 < units.length; unit++) value /= step;
  return `${value.toFixed(unit ? (value < 100) + (value < 10) : 0)} ${units[unit]}`;
}
const duration = ns => scaled(ns, 1000, ["ns", "µs", "ms", "s"]);
const size = bytes => (bytes ? scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]) : "");
const range = sizes => (sizes ? sizes.join(" × ") : "driver's");
const rate = row =>
  row.bytes && row.total_ns && !row.function.includes("Map")
    ? scaled((row.bytes * 1e9) / row.total_ns, 1000, ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"])
    : "";

function change(row) {
  if (!row.count || !row.old_count) return row.count ? "new" : "gone";
  const percent = Math.round((100 * row.total_ns) / row.old_total_ns - 100);
  if (row.old_total_ns && percent >= 200) return `${Math.round(row.total_ns / row.old_total_ns)} times`;
  return row.old_total_ns ? `${percent < 0 ? "" : "+"}${percent}%` : "";
}

function bar(share, category) {
  const fill = element("div", "");
  fill.style.width = `${Math.min(100, 100 * share || 0)}%`;
  fill.style.background = `var(--${category})`;
  return element("div", "bar", fill);
}

function section(title, ...children) {
  if (children.length) byId("sections").append(element("section", "", element("h2", "", title), ...children));
}

// A column is [heading, function of a row, class]. With a category, each row gets a bar for its share of the time.
function table(title, rows, category, columns) {
  if (!rows.length) return;
  const total = rows.reduce((sum, row) => sum + row.total_ns, 0);
  const [name, ...rest] = columns;
  const timed = [
    ["", row => bar(row.total_ns / total, category), "chart"],
    ["Total", row => duration(row.total_ns)],
  ];
  const device = report.devices.length > 1 && "device" in rows[0] ? [["Device", row => row.device, "text"]] : [];
  const all = [[...name, "text"], ...(category ? timed : []), ["Count", row => row.count], ...rest, ...device];
  const node = element("table", "", element("tr", "", ...all.map(([heading, , kind]) => element("th", kind || "", heading))));
  for (const row of rows)
    node.append(element("tr", "", ...all.map(([, value, kind]) => element("td", kind || "", value(row)))));
  section(title, element("div", "panel", node));
}

function adviceCard(advice) {
  const places = advice.places.flatMap((place, index) => [
    element("p", "quiet", `${place.file}:${place.line}:${place.column}: ${place.what}`),
    ...(place.code && place.code !== advice.places[index + 1]?.code ? [element("pre", "", place.code)] : []),
  ]);
  return element("div", "panel advice", element("h3", "", advice.title),
    element("p", "quiet", `Could save up to ${duration(advice.saving_ns)}`), ...places,
    element("p", "", advice.evidence.join(" ")), element("p", "", element("strong", "", "Fix: "), advice.fix));
}

function failureCard(failure) {
  const title = `${failure.function}: ${failure.error_name} (${failure.error})`;
  return element("div", "panel failure", element("h3", "", failure.count > 1 ? `${title}, ${failure.count} times` : title),
    ...(failure.subject ? [element("p", "quiet", failure.subject)] : []),
    ...(failure.log ? [element("pre", "", failure.log)] : []));
}

function listing(kernel, index) {
  const rows = kernel.lines.flatMap((line, i) => {
    const before = kernel.lines[i - 1];
    const heading = line.line && before?.file !== line.file ? line.file : before?.line && line.line > before.line + 1 ? "⋯" : "";
    const cells = [line.share ? `${(100 * line.share).toFixed(1)}%` : "", line.share ? duration(line.total_ns) : ""];
    const row = element("tr", "", ...cells.map(cell => element("td", "", cell)),
      element("td", "chart", line.share ? bar(line.share, "kernel") : ""), element("td", "quiet", line.line || ""),
      element("td", line.line ? "code" : "code quiet", line.line ? line.code : "On no line: starting work-items, barriers, and builtins that were not inlined"));
    const gap = element("tr", "", ...["", "", "", ""].map(() => element("td", "")), element("td", "code quiet", heading));
    return heading ? [gap, row] : [row];
  });
  const node = element("details", "panel", element("summary", "", `${kernel.label}: ${duration(kernel.total_ns)}`),
    element("table", "listing", ...rows));
  node.open = index === 0;
  return node;
}

function showHeading() {
  document.title = `OpenCL profile: ${report.command}`;
  byId("command").append(report.command);
  const exit = report.exit;
  const ending = !exit ? "" : exit.signal ? ` and was killed by signal ${exit.signal}` : ` and exited with status ${exit.code}`;
  byId("outcome").append(`Ran for ${duration(report.duration_ns)}`,
    element("span", exit && (exit.signal || exit.code) ? "bad" : "", ending), ". ",
    report.devices.map(device => `${device.name} (${device.platform})`).join("; "));
  for (const [label, key, category] of [
    ["Kernels, on the device", "kernels", "kernel"], ["Transfers, on the device", "transfers", "transfer"],
    ["Builds", "builds", "build"], ["Waits", "waits", "wait"], ["Other calls", "calls", "call"],
  ]) {
    const time = report.totals_ns[key];
    byId("totals").append(element("div", "panel", element("span", "quiet", label), element("strong", "", duration(time)),
      bar(time / report.duration_ns, category)));
  }
}

showHeading();
if (report.against)
  table(`Against ${report.against.command}`, report.against.changes, null, [
    ["Changed", row => row.name], ["Count before", row => row.old_count], ["Total", row => duration(row.total_ns)],
    ["Total before", row => duration(row.old_total_ns)], ["Change", change], ["Kind", row => row.kind, "text"],
  ]);
section("Advice", ...report.advice.map(adviceCard));
section("Failed calls", ...report.failures.map(failureCard));
table("Kernels", report.kernels, "kernel", [
  ["Kernel", row => row.label], ["Shortest", row => duration(row.min_ns)], ["Median", row => duration(row.median_ns)],
  ["Longest", row => duration(row.max_ns)], ["Global size", row => range(row.global_size)],
  ["Local size", row => range(row.local_size)],
]);
table("Kernels of one name", report.kernels.filter(row => row.label !== row.name), null,
  [["Kernel", row => row.label], ["Source", row => row.source ?? "a binary", "text"], ["Options that differ", row => row.own_options, "text"]]);
section("Roofline", ...roofline(report.kernels.filter(kernel => kernel.roofline)));
section("Time by line", ...report.kernels.filter(kernel => kernel.lines.length).map(listing));
table("Transfers", report.transfers, "transfer", [["Function", row => row.function], ["Size", row => size(row.bytes)], ["Rate", rate]]);
table("Builds", report.builds, "build", [["Program", row => row.program], ["Failed", row => row.failed], ["Options", row => row.options, "text"]]);
table("Waits", report.waits, "wait", [["Function", row => row.function]]);
table("Other calls", report.calls, "call", [["Function", row => row.function]]);
table("Not seen to finish", report.unfinished, null, [["Command", row => row.name]]);
table("Never released", report.leaks, null, [["Object", row => row.kind], ["Size", row => size(row.bytes)], ["Made by", row => row.function, "text"]]);
section("Notes", ...report.notes.map(note => element("p", "", note)));
