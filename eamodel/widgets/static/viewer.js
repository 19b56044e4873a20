// Pans and zooms an SVG picture, and reports clicks on its shapes.

const MARGIN = 14;
const LARGEST_FIT = 1.1;
const UNREADABLE = 0.4;
const READABLE = 0.8;
const DRAG_PIXELS = 4;
const SHAPES = "[data-element-id], [data-box]";

const FRAME = `
  <div class="ea-stage"><div class="ea-paper"></div></div>
  <div class="ea-zoom">
    <button data-zoom="0.75" title="Zoom out" aria-label="Zoom out">−</button>
    <button data-zoom="1.333" title="Zoom in" aria-label="Zoom in">+</button>
    <button title="Show the whole picture">Fit</button>
  </div>
  <p class="ea-caption"></p>`;

// The picture lives in a shadow tree, where its ids cannot clash with those of another.
const PICTURE_STYLE = `<style>
  svg { display: block; overflow: visible; text-rendering: geometricPrecision; }
  ${SHAPES} { cursor: pointer; }
  :is(${SHAPES}):hover { filter: brightness(0.94); }
  .mark { fill: none; stroke: #1565d8; stroke-width: 2.5; pointer-events: none; }
</style>`;

function outline(shape) {
  const { x, y, width, height } = shape.getBBox();
  const mark = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  const place = { x: x - 3, y: y - 3, width: width + 6, height: height + 6, rx: 6 };
  for (const [name, value] of Object.entries(place)) mark.setAttribute(name, value);
  mark.setAttribute("class", "mark");
  shape.append(mark);
}

// How far a span must move to be seen between two edges.
function shiftInto(start, end, low, high) {
  if (start < low && end < high) return low + MARGIN - start;
  return end > high && start > low ? high - MARGIN - end : 0;
}

function render({ model, el }) {
  el.innerHTML = FRAME;
  const stage = el.querySelector(".ea-stage");
  const paper = el.querySelector(".ea-paper");
  const picture = paper.attachShadow({ mode: "open" });
  let view = { x: 0, y: 0, scale: 1 };
  let isFitted = true;
  let drag = null;

  function move(to, fitted = false) {
    [view, isFitted] = [to, fitted];
    paper.style.transform = `translate(${to.x}px, ${to.y}px) scale(${to.scale})`;
  }

  function fit() {
    const [width, height] = [paper.offsetWidth, paper.offsetHeight];
    const [across, down] = [stage.clientWidth, stage.clientHeight];
    if (!width || !across) return;
    const room = Math.min((across - 2 * MARGIN) / width, (down - 2 * MARGIN) / height);
    const scale = Math.max(Math.min(room, LARGEST_FIT), 0.01);
    move({ x: (across - width * scale) / 2, y: (down - height * scale) / 2, scale }, true);
  }

  function zoom(factor, x = stage.clientWidth / 2, y = stage.clientHeight / 2) {
    const scale = Math.min(Math.max(view.scale * factor, 0.01), 8);
    const growth = scale / view.scale;
    move({ x: x - (x - view.x) * growth, y: y - (y - view.y) * growth, scale });
  }

  function mark() {
    picture.querySelectorAll(".mark").forEach((old) => old.remove());
    model.get("marked").forEach((id) => {
      picture.querySelectorAll(`[data-element-id="${id}"]`).forEach(outline);
    });
    const marked = picture.querySelector(".mark");
    if (marked && stage.clientWidth) bringIntoView(marked);
  }

  function bringIntoView(marked) {
    const outer = stage.getBoundingClientRect();
    if (isFitted && view.scale < UNREADABLE) {
      const { x, y, width, height } = marked.getBoundingClientRect();
      zoom(READABLE / view.scale, x + width / 2 - outer.x, y + height / 2 - outer.y);
    }
    const inner = marked.getBoundingClientRect();
    const dx = shiftInto(inner.left, inner.right, outer.left, outer.right);
    const dy = shiftInto(inner.top, inner.bottom, outer.top, outer.bottom);
    move({ ...view, x: view.x + dx, y: view.y + dy }, isFitted);
  }

  function draw() {
    picture.innerHTML = PICTURE_STYLE + model.get("svg");
    isFitted = true;
    fit();
    mark();
  }

  function caption() {
    el.querySelector(".ea-caption").textContent = model.get("caption");
  }

  stage.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const shape = event.composedPath()[0].closest(SHAPES);
    drag = { x: event.clientX, y: event.clientY, from: view, shape };
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.hasMoved ||= Math.hypot(dx, dy) > DRAG_PIXELS;
    if (drag.hasMoved) move({ ...view, x: drag.from.x + dx, y: drag.from.y + dy });
  });
  stage.addEventListener("pointerup", () => {
    if (drag?.shape && !drag.hasMoved) {
      const { elementId, box } = drag.shape.dataset;
      model.send({ action: elementId ? ["element", Number(elementId)] : ["box", Number(box)] });
    }
    drag = null;
  });
  stage.addEventListener("pointercancel", () => (drag = null));
  stage.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { left, top } = stage.getBoundingClientRect();
      zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
    },
    { passive: false },
  );
  el.querySelectorAll("button").forEach((button) => {
    button.addEventListener("click", () =>
      button.dataset.zoom ? zoom(button.dataset.zoom) : fit(),
    );
  });

  // Nothing can be measured before the picture is on the page.
  const observer = new ResizeObserver(() => {
    if (isFitted) fit();
    mark();
  });
  observer.observe(stage);
  const listeners = Object.entries({ svg: draw, marked: mark, caption });
  listeners.forEach(([name, listener]) => model.on(`change:${name}`, listener));
  draw();
  caption();
  return () => {
    observer.disconnect();
    listeners.forEach(([name, listener]) => model.off(`change:${name}`, listener));
  };
}

export default { render };
