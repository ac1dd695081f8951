// Text from notes reaches the page only through textContent and the canvas.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
// vis-network takes too long over more than this, so it is given only the part that is in view.
const MOST_SHOWN = 400;
const MOST_LISTED = 50;

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const notes = data.notes.map(([path, about, tier, x, y], id) => {
  const name = path.split("/").pop().slice(0, -3);
  return { id, path, about, tier, x, y, name, text: fold(`${path} ${about}`), neighbours: [] };
});
for (const [one, other] of data.edges) {
  notes[one].neighbours.push(notes[other]);
  notes[other].neighbours.push(notes[one]);
}
const byWeight = [...notes].sort((a, b) => b.neighbours.length - a.neighbours.length);
const radius = (note) => Math.min(9 + 2 * Math.sqrt(note.neighbours.length), 60);
let chosen = null;
let marked = null; // The notes that stand out, or null for all.

const nodes = new vis.DataSet();
const network = new vis.Network(byId("graph"), { nodes }, {
  physics: false,
  layout: { improvedLayout: false },
  interaction: { dragNodes: false },
  nodes: { shape: "dot", borderWidth: 0, font: { color: getComputedStyle(document.body).color } },
});

function inView() {
  const from = network.DOMtoCanvas({ x: -50, y: -50 });
  const to = network.DOMtoCanvas({ x: innerWidth + 50, y: innerHeight + 50 });
  return ({ x, y }) => x >= from.x && x <= to.x && y >= from.y && y <= to.y;
}

// Names go to the best-linked notes in view, as many as fit without touching.
function label() {
  const scale = network.getScale();
  const taken = [];
  const shown = [];
  for (const note of (marked ? [chosen, ...marked] : byWeight).filter(Boolean).filter(inView())) {
    const box = { x: note.x * scale, y: note.y * scale, half: Math.min(note.name.length, 40) * 4 + 8 };
    if (taken.some((t) => Math.abs(t.y - box.y) < 34 && Math.abs(t.x - box.x) < t.half + box.half)) continue;
    taken.push(box);
    shown.push({
      id: note.id, x: note.x, y: note.y, label: note.name.slice(0, 40), color: data.colours[note.tier],
      size: Math.max(radius(note), 3 / scale), font: { size: 13 / scale },
    });
    if (shown.length === MOST_SHOWN) break;
  }
  nodes.clear();
  nodes.add(shown);
}

network.on("beforeDrawing", (pen) => {
  const pixel = 1 / network.getScale();
  const visible = inView();
  const seen = byWeight.filter(visible);
  const lines = (from, colour, most) => {
    pen.beginPath();
    for (const note of from) {
      for (const other of note.neighbours.slice(0, most)) {
        pen.moveTo(note.x, note.y);
        pen.lineTo(other.x, other.y);
      }
    }
    pen.lineWidth = pixel;
    pen.strokeStyle = colour;
    pen.stroke();
  };
  // From afar, one link for each note shows the shape, and thousands more would only be slow.
  if (seen.length <= MOST_SHOWN) lines(seen, "#ffffff18", 20);
  else lines(seen.slice(-3000), "#ffffff10", 1);
  if (chosen) lines([chosen], "#ffffff90", Infinity);
  const dots = (some, alpha) => {
    pen.globalAlpha = alpha;
    for (const note of some) {
      const size = Math.max(radius(note), pixel);
      pen.fillStyle = data.colours[note.tier];
      if (size < 3 * pixel) {
        pen.fillRect(note.x - size, note.y - size, 2 * size, 2 * size);
      } else {
        pen.beginPath();
        pen.arc(note.x, note.y, size, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  };
  dots(seen, marked ? 0.15 : 0.8);
  dots(marked ? marked.filter(visible) : [], 1);
});

function frame(some) {
  if (!some.length) return;
  const span = (axis) => some.reduce(
    ([low, high], note) => [Math.min(low, note[axis]), Math.max(high, note[axis])],
    [Infinity, -Infinity],
  );
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  network.moveTo({
    position: { x: (left + right) / 2, y: (top + bottom) / 2 },
    scale: 0.85 * Math.min(innerWidth / (right - left + 1), innerHeight / (bottom - top + 1), 1),
  });
}

function show(note, others, about) {
  [chosen, marked] = [note, others];
  byId("open").textContent = note ? note.name : "";
  byId("open").href = `obsidian://open?vault=${encodeURIComponent(data.vault)}`
    + `&file=${encodeURIComponent(note ? note.path : "")}`;
  byId("about").textContent = about;
  byId("list").replaceChildren(...(others || []).slice(0, MOST_LISTED).map((other) => {
    const button = document.createElement("button");
    button.textContent = other.name;
    button.style.color = data.colours[other.tier];
    button.onclick = () => choose(other, true);
    return button;
  }));
  label();
}

function choose(note, travel) {
  if (travel) frame([note, ...note.neighbours]);
  show(note, note.neighbours, `${note.tier}, ${note.neighbours.length} linked. ${note.about}`);
}

function search() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const holds = (text) => words.every((word) => text.includes(word));
  if (!words.length) return show(null, null, `${notes.length} notes, ${data.edges.length} links`);
  const found = byWeight.filter((note) => holds(note.text));
  const named = new Set(found.filter((note) => holds(fold(note.name))));
  frame(found);
  return show(null, [...new Set([...named, ...found])], `${found.length} found`);
}

network.on("click", ({ pointer: { canvas } }) => {
  const distance = (note) => Math.hypot(note.x - canvas.x, note.y - canvas.y) - radius(note);
  const nearest = notes.reduce((best, note) => (distance(note) < distance(best) ? note : best), notes[0]);
  if (nearest && distance(nearest) < 8 / network.getScale()) choose(nearest, false);
  else search();
});
let pending;
for (const event of ["zoom", "dragEnd", "resize"]) {
  network.on(event, () => {
    clearTimeout(pending);
    pending = setTimeout(label, 80);
  });
}
byId("search").oninput = search;
byId("search").onkeydown = ({ key }) => key === "Enter" && marked?.length && choose(marked[0], true);
for (const [tier, colour] of Object.entries(data.colours)) {
  const entry = byId("legend").appendChild(document.createElement("span"));
  entry.textContent = `● ${tier} ${notes.filter((note) => note.tier === tier).length}`;
  entry.style.color = colour;
}
document.title = data.vault;
network.once("afterDrawing", () => setTimeout(() => {
  frame(notes);
  search();
}));
network.redraw();
