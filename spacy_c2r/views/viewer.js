// Folding. A folded span shrinks to the row of its head EDU, and the rows below it move up.
document.querySelectorAll(".c2r-viewer figure:not([data-ready])").forEach((figure) => {
  figure.dataset.ready = "";
  const read = (element) => ({
    element,
    ...Object.fromEntries(Object.entries(element.dataset).map(([key, value]) => [key, +value])),
  });
  const all = (parent, selector) => [...parent.querySelectorAll(selector)].map(read);
  const show = (element, shown) => (element.style.display = shown ? "" : "none");
  const move = (element, x, y) => element.setAttribute("transform", `translate(${x} ${y})`);
  const [svg] = all(figure, "svg");
  const edus = all(figure, ".edu");
  const nodes = all(figure, ".node");
  if (!nodes.length) return;

  function layOut() {
    const foldOver = [];
    for (const node of nodes) {
      node.hidden = foldOver[node.start] !== undefined;
      if (node.folded && !node.hidden) {
        for (let index = node.start; index < node.end; index++) foldOver[index] = node;
      }
    }
    const tops = [svg.top];
    edus.forEach((edu, index) => {
      const fold = (edu.fold = foldOver[index]);
      const shown = !fold || fold.head === index;
      show(edu.element, shown);
      const { x } = fold ?? edu;
      move(edu.element, x, tops[index]);
      edu.element.querySelector("rect").setAttribute("width", edu.width + edu.x - x);
      edu.element.classList.toggle("folded", fold?.head === index);
      edu.label.textContent = fold ? `+${fold.end - fold.start - 1}` : edu.number;
      tops.push(tops[index] + (shown ? edu.height + svg.gap : 0));
    });
    for (const node of nodes) {
      show(node.element, !node.hidden);
      node.element.setAttribute("aria-expanded", !node.folded);
      for (const line of node.element.querySelectorAll("line")) {
        line.setAttribute("y1", tops[node.start]);
        line.setAttribute("y2", tops[node.end] - svg.gap);
      }
      for (const split of all(node.element, ".split")) {
        show(split.element, !node.folded);
        move(split.element, node.x, tops[split.at] - svg.gap / 2);
      }
    }
    svg.element.setAttribute("height", tops.at(-1));
    svg.element.viewBox.baseVal.height = tops.at(-1);
  }

  function toggle(node) {
    node.folded = !node.folded;
    layOut();
    if (node.folded) node.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  for (const edu of edus) {
    edu.label = edu.element.querySelector(".number");
    edu.number = edu.label.textContent;
    edu.element.addEventListener("click", () => edu.fold && toggle(edu.fold));
  }
  for (const node of nodes) {
    const attributes = { role: "button", tabindex: 0, "aria-expanded": true };
    for (const entry of Object.entries(attributes)) node.element.setAttribute(...entry);
    node.element.addEventListener("click", () => toggle(node));
    node.element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle(node);
    });
  }

  const slider = figure.querySelector("input");
  slider.max = nodes.reduce((deepest, node) => Math.max(deepest, node.depth + 1), 0);
  slider.value = slider.max;
  slider.addEventListener("input", () => {
    for (const node of nodes) node.folded = node.depth >= slider.valueAsNumber;
    layOut();
  });
  figure.querySelector(".controls").hidden = false;
});
