// The roofline's chart and table. It follows page.js, which calls it, in one script.
function roofline(kernels) {
  if (!kernels.length) return [];
  const rate = (value, unit) => scaled(value, 1000, ["", "k", "M", "G", "T"].map(prefix => prefix + unit));
  const cell = (value, unit, share) => (value ? `${rate(value, unit)}, ${(100 * share).toFixed(share < 0.1 ? 1 : 0)}% of peak` : "none");
  const row = (tag, cells) => element("tr", "", ...cells.map((text, column) => element(tag, column ? "" : "text", text)));
  const rows = kernels.map(({ label, roofline: line }) =>
    row("td", [label, ...[line.bytes_read, line.bytes_written].map(bytes => (line.is_estimate ? "about " : "") + size(bytes)),
      cell(line.bytes_per_second, "B/s", line.memory_share),
      cell(line.operations_per_second, "FLOP/s", line.arithmetic_share), line.limit]));
  const heading = row("th", ["Kernel", "Reads", "Writes", "Memory", "Arithmetic", "Limited by"]);
  const points = kernels
    .filter(({ roofline: line }) => line.operations_per_second && line.bytes_per_second)
    .map(({ label, roofline: line }) => ({ label, ...line, intensity: line.operations_per_second / line.bytes_per_second }));
  return [element("div", "panel", ...(points.length ? rooflineChart(points, rate) : []), element("table", "", heading, ...rows))];
}

function rooflineChart(points, rate) {
  const WIDTH = 1100, HEIGHT = 420, LEFT = 100, RIGHT = 30, TOP = 16, BOTTOM = 44;
  const shape = (tag, attributes, ...children) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  };
  const decades = values => [Math.floor(Math.log10(Math.min(...values) / 1.5)), Math.ceil(Math.log10(Math.max(...values) * 1.5))];
  const ridge = point => point.arithmetic_peak / point.memory_peak;
  const roofAt = (point, intensity) => Math.min(point.arithmetic_peak, intensity * point.memory_peak);
  const [left, right] = decades(points.flatMap(point => [point.intensity, ridge(point)]));
  const [low, high] = decades(points.flatMap(point => [point.operations_per_second, point.arithmetic_peak, roofAt(point, 10 ** left)]));
  const x = value => LEFT + ((Math.log10(value) - left) / (right - left)) * (WIDTH - LEFT - RIGHT);
  const y = value => HEIGHT - BOTTOM - ((Math.log10(value) - low) / (high - low)) * (HEIGHT - TOP - BOTTOM);

  const chart = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Each kernel's speed under its roof" });
  for (let power = left; power <= right; power++)
    chart.append(shape("path", { class: "grid", d: `M${x(10 ** power)} ${TOP}V${HEIGHT - BOTTOM}` }),
      shape("text", { x: x(10 ** power), y: HEIGHT - BOTTOM + 16, "text-anchor": "middle" }, String(Number(`1e${power}`))));
  for (let power = low; power <= high; power++)
    chart.append(shape("path", { class: "grid", d: `M${LEFT} ${y(10 ** power)}H${WIDTH - RIGHT}` }),
      shape("text", { x: LEFT - 8, y: y(10 ** power) + 4, "text-anchor": "end" }, rate(10 ** power, "FLOP/s").replace(/\.0+/, "")));
  chart.append(shape("text", { x: (LEFT + WIDTH) / 2, y: HEIGHT - 6, "text-anchor": "middle" }, "Operations for each byte touched"));

  const labelled = [];
  points.forEach((point, index) => {
    const at = [x(point.intensity), y(point.operations_per_second)], onLeft = at[0] > WIDTH * 0.8;
    let labelY = at[1] + 4;
    while (labelled.some(([otherX, otherY]) => Math.abs(otherX - at[0]) < 160 && Math.abs(otherY - labelY) < 13)) labelY += 13;
    labelled.push([at[0], labelY]);
    const roof = [10 ** left, ridge(point), 10 ** right].map(intensity => `${x(intensity)},${y(roofAt(point, intensity))}`);
    chart.append(shape("g", { style: `color: hsl(${(215 + index * 137) % 360} 65% 48%)` },
      shape("polyline", { class: "roof", points: roof.join(" ") }),
      shape("path", { class: "gap", d: `M${at.join(" ")}V${y(roofAt(point, point.intensity))}` }),
      shape("circle", { cx: at[0], cy: at[1], r: 5 }),
      shape("text", { class: "name", x: at[0] + (onLeft ? -9 : 9), y: labelY, "text-anchor": onLeft ? "end" : "start" }, point.label)));
  });
  return [chart, element("p", "quiet", "Each kernel has its own roof: the slope is a plain copy of about as many bytes as it touches, and the flat part is the device's arithmetic.")];
}
