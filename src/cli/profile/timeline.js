// The timeline, on a canvas, since there may be a great many spans. It follows page.js.
function showTimeline() {
  const LABELS = 190, AXIS = 22, ROW = 28, MOST_TRACKS = 200;
  const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
  const tracks = timeline.tracks.slice(0, MOST_TRACKS).map(name => ({ name, spans: [] }));
  const device = { from: Infinity, to: 0 };
  let last = report.duration_ns;
  for (const [track, start, length, ...texts] of timeline.spans) {
    const [category, name, details] = texts.map(index => timeline.texts[index]);
    tracks[track]?.spans.push({ start, length, category, name, details });
    last = Math.max(last, start + length);
    if (category === "kernel" || category === "transfer") {
      device.from = Math.min(device.from, start);
      device.to = Math.max(device.to, start + length);
    }
  }
  let from = 0, length = last;
  const width = () => canvas.clientWidth - LABELS;
  const timeAt = x => from + ((x - LABELS) * length) / width();
  const xAt = time => LABELS + ((time - from) * width()) / length;
  const style = getComputedStyle(canvas), colour = name => style.getPropertyValue(`--${name}`);

  function fitted(text, room) {
    let kept = Math.min(text.length, Math.floor(room / 4));
    while (kept > 0 && pen.measureText(text.slice(0, kept)).width > room) kept--;
    return kept === text.length ? text : text.slice(0, Math.max(0, kept - 1)) + "…";
  }

  function drawAxis(height) {
    const rough = (length * 110) / width(), power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].find(factor => factor * power >= rough) * power;
    const decimals = Math.max(0, 6 - Math.floor(Math.log10(step)));
    for (let time = Math.ceil(from / step) * step; time < from + length; time += step) {
      pen.fillStyle = colour("line");
      pen.fillRect(Math.round(xAt(time)), 0, 1, height);
      pen.fillStyle = colour("quiet");
      pen.fillText(`${(time / 1e6).toFixed(decimals)} ms`, xAt(time) + 4, AXIS / 2);
    }
  }

  function drawTrack(track, top) {
    pen.fillStyle = colour("ink");
    pen.fillText(fitted(track.name, LABELS - 10), 0, top + ROW / 2);
    let drawnTo = 0;
    for (const span of track.spans) {
      if (span.start > from + length) break;
      const left = Math.max(LABELS, xAt(span.start)), right = Math.min(canvas.clientWidth, xAt(span.start + span.length));
      if (right < LABELS || (right < drawnTo && span.category !== "failure" && span.category !== "build")) continue;
      const wide = Math.max(right - left - 0.5, span.category === "failure" ? 3 : 1);
      drawnTo = left + wide;
      pen.fillStyle = colour(span.category);
      pen.fillRect(left, top + 3, wide, ROW - 6);
      pen.fillStyle = "#fff";
      if (wide > 36) pen.fillText(fitted(span.name, wide - 8), left + 4, top + ROW / 2);
    }
  }

  function show(newFrom, newLength) {
    length = Math.min(Math.max(newLength, 1000), last);
    from = Math.min(Math.max(newFrom, 0), last - length);
    const height = AXIS + ROW * tracks.length;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    if (width() <= 0) return;
    drawAxis(height);
    tracks.forEach((track, row) => drawTrack(track, AXIS + row * ROW));
  }

  function zoom(factor, about = from + length / 2) {
    show(about - (about - from) * factor, length * factor);
  }

  function describe(event) {
    const track = tracks[Math.floor((event.offsetY - AXIS) / ROW)], time = timeAt(event.offsetX), slack = (2 * length) / width();
    const span = event.offsetX >= LABELS &&
      track?.spans.findLast(span => span.start - slack <= time && time <= span.start + span.length + slack);
    byId("pointed").textContent = span
      ? [span.name, duration(span.length), span.details].filter(Boolean).join(" · ")
      : track?.name ?? "";
  }

  canvas.addEventListener("wheel", event => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.3 : 1 / 1.3, timeAt(event.offsetX));
  });
  canvas.addEventListener("pointermove", event =>
    event.buttons ? show(from - (event.movementX * length) / width(), length) : describe(event));
  const showDevice = () => {
    const margin = (device.to - device.from) / 40;
    device.to ? show(device.from - margin, device.to - device.from + 2 * margin) : show(0, last);
  };
  byId("zoom-in").onclick = () => zoom(0.5);
  byId("zoom-out").onclick = () => zoom(2);
  byId("show-all").onclick = () => show(0, last);
  byId("show-device").onclick = showDevice;
  addEventListener("resize", () => show(from, length));

  for (const category of ["kernel", "transfer", "build", "wait", "call", "failure"]) {
    const swatch = element("i", "");
    swatch.style.background = `var(--${category})`;
    byId("legend").append(swatch, category);
  }
  if (timeline.total > timeline.spans.length || timeline.tracks.length > MOST_TRACKS)
    byId("timeline").append(element("p", "quiet", "The run is too large to show in full. The Perfetto file has all of it."));
  showDevice();
}

if (timeline.spans.length) showTimeline();
else byId("timeline").remove();
