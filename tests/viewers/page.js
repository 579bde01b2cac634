// Runs in the profile's page, after the page's own script, and leaves its verdict on the body.
(async () => {
  const expect = (holds, what) => holds || errors.push(`expected ${what}`);
  const all = selector => [...document.querySelectorAll(selector)];
  const canvas = all("canvas")[0];
  const picture = async () => {
    await new Promise(resolve => setTimeout(resolve, 200));
    return canvas.toDataURL();
  };

  const headings = all("h2").map(heading => heading.textContent);
  for (const name of ["Advice", "Failed calls", "Kernels", "Roofline", "Time by line", "Builds", "Never released"])
    expect(headings.includes(name), `a section called ${name}`);
  expect(document.body.innerText.includes("x = (x * x + 1)"), "the slow line's source");
  expect(all("h1")[0].textContent.includes("<b>") && !all("b").length, "the command line to stay text");
  expect(!/NaN|undefined/.test(all("main")[0].innerHTML), "every value to be defined");

  const points = report.kernels.filter(kernel => kernel.roofline?.operations);
  const chart = all("svg")[0].getBoundingClientRect();
  expect(points.length && all("svg circle").length === points.length, "a point for each kernel with arithmetic");
  for (const point of all("svg circle").map(circle => circle.getBoundingClientRect()))
    expect(point.left >= chart.left && point.right <= chart.right && point.top >= chart.top && point.bottom <= chart.bottom,
      "each point to lie in the chart");

  byId("show-all").click();
  const whole = await picture();
  const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  expect(new Set(pixels).size > 10, "a drawn timeline");
  byId("zoom-in").click();
  expect((await picture()) !== whole, "zooming to change the timeline");
  byId("show-all").click();
  expect((await picture()) === whole, "the whole run to come back");
})()
  .catch(error => errors.push(error))
  .then(() => (document.body.dataset.verdict = errors.join("; ") || "passed"));
