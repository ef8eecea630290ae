// A block, because a notebook runs this script once for each picture.
{
  const all = (parent, selector) => [...parent.querySelectorAll(selector)];
  const make = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };
  const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

  // The rows and the nodes, each with its parent. A node has a gap between each two children.
  function readTree(figure) {
    const rows = all(figure, ".edu").map((element, index) => ({ element, first: index, last: index }));
    const byRange = new Map();
    const gaps = all(figure, ".gap").map((element, index) => {
      const range = element.dataset.node;
      if (range && !byRange.has(range)) {
        const [first, last, head, depth] = range.split(" ").map(Number);
        byRange.set(range, { first, last, head, depth, gaps: [] });
      }
      const gap = { element, below: index + 1, node: byRange.get(range) };
      gap.node?.gaps.push(gap);
      return gap;
    });
    const nodes = [...byRange.values()].sort((a, b) => a.first - b.first || a.depth - b.depth);
    const open = [];
    let next = 0;
    for (const row of rows) {
      while (open.at(-1)?.last < row.first) open.pop();
      for (; nodes[next]?.first === row.first; next++) {
        nodes[next].parent = open.at(-1);
        open.push(nodes[next]);
      }
      row.parent = open.at(-1);
      row.depth = open.length;
    }
    const inOrder = rows.flatMap((row, index) => (gaps[index] ? [row, gaps[index]] : [row]));
    return { rows, gaps, nodes, inOrder };
  }

  // Touching only what changed keeps a long document quick.
  function update(item, name, value, apply) {
    if ((item[name] ?? 0) != value) apply(item.element, (item[name] = value));
  }

  // Scrolls so that `element` stays where it was. Where the page ends too soon, a border makes room.
  function keepStill(element, change) {
    const before = element.getBoundingClientRect().top;
    const drift = () => element.getBoundingClientRect().top - before;
    const section = element.closest(".c2r-viewer");
    const scroll = () => {
      for (let box = section; box && Math.abs(drift()) >= 1; box = box.parentElement) {
        box.scrollBy({ top: drift(), behavior: "instant" });
      }
    };
    change();
    section.style.borderTop = section.style.borderBottom = "";
    scroll();
    if (drift() <= -1) section.style.borderTop = `${-drift()}px solid transparent`;
    else if (drift() >= 1) section.style.borderBottom = `${drift() + innerHeight}px solid transparent`;
    scroll();
  }

  function setUp(figure) {
    const { rows, gaps, nodes, inOrder } = readTree(figure);
    if (!rows.length) return;
    figure.dataset.ready = "";
    const [tree, slider, panel] = [".tree", "input", ".path"].map((one) => figure.querySelector(one));
    const itemOf = new Map(inOrder.map((item) => [item.element, item]));
    const paragraphs = [...tree.children].map((element) => ({ element }));
    const stops = inOrder.filter((item) => item.node || !item.below);
    const label = (gap) => gap.element.lastChild;
    let [current, chosen] = [rows[0], null];

    // A folded span keeps its head's row and one gap, where it can be unfolded.
    function layOut() {
      const foldOver = [];
      for (const node of nodes) {
        node.folded = node.byHand ?? node.depth >= slider.valueAsNumber;
        if (node.folded && !foldOver[node.first]) {
          for (let index = node.first; index <= node.last; index++) foldOver[index] = node;
        }
      }
      const hide = (item, hidden) => update(item, "hidden", hidden, (one) => (one.hidden = hidden));
      rows.forEach((row, index) => {
        const fold = foldOver[index];
        hide(row, !!fold && fold.head !== index);
        update(row, "raised", fold?.head === index ? row.depth - fold.depth - 1 : 0, (one, raised) =>
          one.style.setProperty("--d", row.depth - raised));
      });
      for (const gap of gaps) {
        const fold = foldOver[gap.below - 1] === foldOver[gap.below] && foldOver[gap.below];
        const isHandle = !!fold && gap === (fold.handle ?? fold.gaps[0]);
        hide(gap, !!fold && !isHandle);
        update(gap, "isHandle", isHandle, (element) => {
          element.classList.toggle("folded", isHandle);
          element.ariaExpanded = !isHandle;
          const hidden = count(gap.node.last - gap.node.first, "more unit");
          label(gap).dataset.hidden = `${hidden} in ${element.dataset.units}`;
        });
      }
      // An empty paragraph would count as on screen, and be laid out in full when it is unfolded.
      const inUse = new Set(inOrder.filter((item) => !item.hidden).map((item) => item.element.parentNode));
      for (const paragraph of paragraphs) hide(paragraph, !inUse.has(paragraph.element));
      if (current.hidden) moveTo(stops.find((item) => !item.hidden));
      if (chosen?.hidden) choose(null);
    }

    function toggle(gap) {
      gap.node.byHand = !gap.node.folded;
      gap.node.handle = gap;
      keepStill(gap.element, () => {
        layOut();
        // What is about to be in view needs its true height now, and not a frame later.
        const shown = inOrder.filter((item) => !item.hidden);
        const [place, reach] = [shown.indexOf(gap), Math.ceil(screen.height / 20)];
        for (const { element } of shown.slice(Math.max(place - reach, 0), place + reach)) {
          element.parentNode.style.contentVisibility = "visible";
        }
      });
    }

    // The gap at which a row or node joins the rest of its parent.
    const gapAbove = ({ parent, first, last }) =>
      parent && gaps[first > parent.first ? first - 1 : last];

    function choose(item) {
      chosen = item;
      const path = item?.node ? [item] : [];
      for (let part = item?.node ?? item; part?.parent; part = part.parent) path.push(gapAbove(part));
      // A row's lit bars are those of the nodes on the path that span it.
      const changes = Array(inOrder.length + 1).fill(0);
      for (const { node } of path) changes[2 * node.first]++, changes[2 * node.last + 1]--;
      const onPath = new Set(path);
      let lit = 0;
      inOrder.forEach((one, index) => {
        lit += changes[index];
        update(one, "lit", lit, (element) => element.style.setProperty("--path", lit));
        update(one, "onPath", onPath.has(one), ({ classList }, on) => classList.toggle("on-path", on));
        update(one, "isChosen", one === item, ({ classList }, on) => classList.toggle("chosen", on));
      });
      panel.hidden = !item;
      if (item) panel.lastChild.replaceChildren(...describe(item, path));
    }

    function describe(item, path) {
      const line = (name, text) => make("p", make("b", name), ` ${text}`);
      const steps = path.map((gap) => line(label(gap).dataset.label, label(gap).dataset.reading));
      if (item.node) return [make("p", label(item).title), ...steps];
      const name = `Unit ${parseInt(item.element.querySelector("bdi").dataset.number)}`;
      const main = item.element.matches(".main") ? "is the main unit. It " : "";
      const place = path.length ? "reaches the top through:" : "is joined to no other.";
      return [line(name, main + place), ...steps];
    }

    // The tree is one stop for the Tab key, and the arrow keys move within it.
    function moveTo(item) {
      current.element.tabIndex = -1;
      (current = item).element.tabIndex = 0;
    }

    function neighbour(key) {
      const shown = stops.filter((item) => !item.hidden);
      const [place, { node }] = [shown.indexOf(current), current];
      const [up, down] = tree.dir === "rtl" ? ["Right", "Left"] : ["Left", "Right"];
      const leadsToHead = (one) => one.parent === node && one.head === node.head;
      const nucleus = node && nodes.find(leadsToHead)?.gaps.find((gap) => !gap.hidden);
      return {
        ArrowUp: shown[place - 1] ?? current,
        ArrowDown: shown[place + 1] ?? current,
        [`Arrow${up}`]: shownAbove(node ?? current) ?? current,
        [`Arrow${down}`]: node ? (nucleus ?? rows[node.head]) : current,
        Home: shown[0],
        End: shown.at(-1),
      }[key];
    }

    function shownAbove(part) {
      for (; part.parent; part = part.parent) {
        const gap = [gapAbove(part), ...part.parent.gaps].find((one) => !one.hidden);
        if (gap) return gap;
      }
    }

    const itemAt = ({ target }) => itemOf.get(target.closest(".edu, .gap[data-node]"));
    tree.addEventListener("click", (event) => {
      const item = itemAt(event);
      if (!item) return;
      moveTo(item);
      if (event.target.matches(".fold")) toggle(item);
      else if (getSelection().isCollapsed || item.node) choose(item === chosen ? null : item);
    });
    tree.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      moveTo(itemAt(event) ?? current);
      const next = neighbour(event.key);
      if (next) {
        moveTo(next);
        choose(next);
        next.element.focus({ preventScroll: true });
        next.element.scrollIntoView({ block: "nearest" });
      } else if (event.key === "Enter" || event.key === " ") {
        current.node ? toggle(current) : choose(current);
      } else if (event.key === "Escape") choose(null);
      else return;
      event.preventDefault();
    });
    panel.firstChild.addEventListener("click", () => choose(null));
    slider.addEventListener("input", () => {
      for (const node of nodes) node.byHand ||= undefined;
      layOut();
    });

    for (const { element, node } of stops) {
      element.tabIndex = -1;
      if (node) Object.assign(element, { role: "button", ariaExpanded: true });
    }
    moveTo(current);
    slider.max = rows.reduce((deepest, row) => Math.max(deepest, row.depth), 0);
    slider.value = figure.dataset.depth ?? slider.max;
    layOut();
    figure.querySelector(".controls").hidden = !nodes.length;
  }

  // A page is written as documents arrive, so only now are they all known.
  function addIndex(sections) {
    const names = sections.map((one, index) => one.querySelector("h2")?.textContent ?? `Document ${index + 1}`);
    if (sections.length === 1 && sections[0].id) document.title = names[0];
    if (sections.length < 2) return;
    const [list, anchors] = [make("ol"), new Set()];
    sections.forEach((section, index) => {
      // `+` is escaped in the anchors that come from ids, so these are free.
      if (!section.id || anchors.has(section.id)) section.id = `${section.id || "doc"}+${index + 1}`;
      anchors.add(section.id);
      const link = Object.assign(make("a", make("bdi", names[index])), { href: `#${section.id}` });
      const failed = Object.assign(make("span", " failed"), { className: "error" });
      list.append(make("li", link, section.querySelector(".error") ? failed : ""));
    });
    for (const key of all(document, ".key").slice(1)) key.open = false;
    const failures = all(list, ".error").length;
    document.title += `: ${count(sections.length, "document")}${failures ? `, ${failures} failed` : ""}`;
    const index = Object.assign(make("nav", make("h1", document.title), list), { className: "c2r-index" });
    document.body.prepend(index);
  }

  if (document.body.matches(".c2r-page")) addIndex(all(document, ".c2r-viewer"));
  all(document, ".c2r-viewer figure:not([data-ready])").forEach(setUp);
}
