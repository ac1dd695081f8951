// Draws each `.graph` from the JSON in it. Text from notes goes only to textContent and the canvas.
const MAX_LISTED = 50, MAX_LABELS = 120, MAX_LINES = 6000, LABEL_MAX_CHARS = 30;
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

class Graph {
  view = { x: 0, y: 0, scale: 1 }; // The point that is in the middle, and the pixels to a unit.
  chosen = null;
  marked = null; // The notes that stand out, or null for all.
  colouring = 0;

  constructor(root) {
    const data = (this.data = JSON.parse(root.querySelector("script").textContent));
    this.root = root;
    this.isSmall = root.classList.contains("small"); // It has no controls, and a dot is a link.
    this.notes = data.notes.map(([path, about, x, y], id) => {
      return { id, path, about, x, y, name: path.split("/").pop().slice(0, -3), linked: [] };
    });
    for (const [one, other] of data.edges) {
      this.notes[one].linked.push(this.notes[other]);
      this.notes[other].linked.push(this.notes[one]);
    }
    // A day's name says little, so other notes get their labels first.
    const weight = (note) => note.linked.length * (/^\d{4}-/.test(note.name) ? 0.1 : 1);
    this.byWeight = this.notes.toSorted((a, b) => weight(b) - weight(a));
    this.centre = this.notes[data.centre];
    this.canvas = root.appendChild(make("canvas", { role: "img", ariaLabel: data.words.total }));
    const swatches = Array.from({ length: 10 }, (_, group) => make("i", { className: `g${group}` }));
    this.swatches = root.appendChild(make("div", { hidden: true }, ...swatches));
    if (!this.isSmall) this.addControls();
    this.listen();
    new ResizeObserver(() => this.frame(this.marked ?? this.notes)).observe(root);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.redraw();
  }

  addControls() {
    const { words, colourings } = this.data;
    this.box = make("input", { type: "search", placeholder: words.find, ariaLabel: words.find });
    this.box.oninput = () => this.search();
    this.box.onkeydown = ({ key }) => key === "Enter" && this.marked?.[0] && this.travel(this.marked[0]);
    const choice = make("select", { ariaLabel: words.colour }, ...colourings.map(([title]) => new Option(title)));
    choice.onchange = () => this.colourBy(choice.selectedIndex);
    this.legend = make("div", { className: "legend" });
    this.about = make("div", { className: "about", role: "status" });
    const zoom = (sign, ariaLabel, by) => make("button", { ariaLabel, onclick: () => this.zoom(by) }, sign);
    this.root.append(
      make("div", { className: "tools" }, this.box, choice, this.legend),
      this.about,
      make("div", { className: "zoom" }, zoom("+", words.in, 1.6), zoom("−", words.out, 1 / 1.6)),
    );
    this.colourBy(0);
  }

  groupOf = (note) => this.data.colourings[this.colouring][2][note.id];
  dot = (group) => make("i", { className: `g${group}` });

  colourBy(colouring) {
    this.colouring = colouring;
    const buttons = this.data.colourings[colouring][1].flatMap((name, group) => {
      const members = this.byWeight.filter((note) => this.groupOf(note) === group);
      const button = make("button", { title: name }, this.dot(group), `${name.split("/").pop()} ${members.length}`);
      button.onclick = () => {
        if (button.ariaPressed === "true") return this.search();
        this.show(null, members, this.data.words.found);
        return (button.ariaPressed = "true");
      };
      return members.length ? [[group || Infinity, button]] : [];
    });
    this.legend.replaceChildren(...buttons.sort(([a], [b]) => a - b).map(([, button]) => button));
    this.search();
  }

  search() {
    const words = fold(this.box.value).split(/\s+/).filter(Boolean);
    const holds = (text) => words.every((word) => text.includes(word));
    if (!words.length) return this.show(null, null, this.data.words.total);
    const found = this.byWeight.filter((note) => holds((note.text ??= fold(`${note.path} ${note.about}`))));
    this.frame(found);
    return this.show(null, [...new Set([...found.filter((note) => holds(fold(note.name))), ...found])], this.data.words.found);
  }

  travel(note) {
    this.frame([note, ...note.linked]);
    this.show(note, note.linked, this.data.words.linked);
    this.about.querySelector("a").focus();
  }

  // In the app a note has a page. In a file it opens in Obsidian.
  address({ path }) {
    if (location.protocol.startsWith("http") && this.root.dataset.notes) {
      return this.root.dataset.notes + path.split("/").map(encodeURIComponent).join("/");
    }
    return `obsidian://open?vault=${encodeURIComponent(this.data.vault)}&file=${encodeURIComponent(path)}`;
  }

  show(chosen, marked, caption) {
    Object.assign(this, { chosen, marked });
    const parts = chosen ? [make("a", { href: this.address(chosen) }, chosen.name), make("p", {}, chosen.about)] : [];
    parts.push(make("p", {}, caption.replace("#", marked?.length)));
    for (const note of marked?.slice(0, MAX_LISTED) ?? []) {
      parts.push(make("button", { onclick: () => this.travel(note) }, this.dot(this.groupOf(note)), note.name));
    }
    if (marked?.length > MAX_LISTED) parts.push(this.data.words.more.replace("#", marked.length - MAX_LISTED));
    this.about.replaceChildren(...parts);
    for (const button of this.legend.children) button.ariaPressed = "false";
    this.redraw();
  }

  frame(notes) {
    if (!notes.length) return this.redraw();
    const span = (axis) => notes.reduce(
      ([low, high], note) => [Math.min(low, note[axis]), Math.max(high, note[axis])], [Infinity, -Infinity],
    );
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const [sides, ends] = this.isSmall ? [80, 56] : [48, 200]; // Room for labels and controls.
    const fits = [(this.root.clientWidth - sides) / (right - left), (this.root.clientHeight - ends) / (bottom - top)];
    this.view = { x: (left + right) / 2, y: (top + bottom) / 2, scale: Math.max(Math.min(...fits, 1.5), 0.002) };
    return this.redraw();
  }

  // The point that is at x, y from the middle stays where it is.
  zoom(by, x = 0, y = 0) {
    const { view } = this, scale = Math.min(Math.max(view.scale * by, 0.002), 4);
    view.x += x / view.scale - x / scale;
    view.y += y / view.scale - y / scale;
    view.scale = scale;
    this.redraw();
  }

  listen() {
    const { canvas } = this, fingers = new Map();
    const at = ({ offsetX, offsetY }) => [offsetX - canvas.clientWidth / 2, offsetY - canvas.clientHeight / 2];
    let dragged = 0;
    canvas.onpointerdown = (event) => {
      dragged = 0;
      if (this.isSmall) return;
      fingers.set(event.pointerId, at(event));
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const last = fingers.get(event.pointerId), now = at(event);
      if (!last) {
        const note = this.noteAt(event);
        canvas.title = note?.name ?? "";
        return canvas.classList.toggle("over", Boolean(note));
      }
      const other = [...fingers.values()].find((finger) => finger !== last);
      const gap = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
      fingers.set(event.pointerId, now);
      dragged += Math.hypot(now[0] - last[0], now[1] - last[1]);
      if (other) return this.zoom(gap(now) / gap(last), ...other);
      this.view.x -= (now[0] - last[0]) / this.view.scale;
      this.view.y -= (now[1] - last[1]) / this.view.scale;
      return this.redraw();
    };
    canvas.onclick = (event) => {
      const note = this.noteAt(event);
      if (dragged > 5) return;
      if (this.isSmall) note && location.assign(this.address(note));
      else if (note) this.show(note, note.linked, this.data.words.linked);
      else this.search();
    };
    canvas.onwheel = this.isSmall ? null : (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), ...at(event));
    };
  }

  noteAt({ offsetX, offsetY }) {
    let [nearest, least] = [null, 12];
    for (const note of this.notes) {
      const distance = Math.hypot(note.left - offsetX, note.top - offsetY) - note.radius;
      if (distance < least) [nearest, least] = [note, distance];
    }
    return nearest;
  }

  redraw() {
    cancelAnimationFrame(this.pending);
    this.pending = requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { canvas, view, marked, chosen } = this, { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d"), style = getComputedStyle(this.root);
    const colours = [...this.swatches.children].map((swatch) => getComputedStyle(swatch).color);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const size = Math.min(view.scale ** 0.6 * 1.15, this.isSmall ? 0.6 : 1);
    for (const note of this.notes) {
      note.left = (note.x - view.x) * view.scale + width / 2;
      note.top = (note.y - view.y) * view.scale + height / 2;
      note.radius = Math.max(Math.min(6 + 1.8 * Math.sqrt(note.linked.length), 40) * size, 1);
    }
    const isSeen = ({ left, top }) => left > -20 && left < width + 20 && top > -20 && top < height + 20;
    const seen = this.byWeight.filter(isSeen);
    const lines = (from, alpha, most) => {
      pen.globalAlpha = alpha;
      pen.beginPath();
      for (const note of from) {
        for (const other of note.linked.slice(0, most)) {
          if (from.length > 1 && other.id > note.id && isSeen(other) && most > 3) continue; // Once is enough.
          pen.moveTo(note.left, note.top);
          pen.lineTo(other.left, other.top);
        }
      }
      pen.stroke();
    };
    const dots = (notes, alpha) => {
      pen.globalAlpha = alpha;
      colours.forEach((colour, group) => {
        pen.fillStyle = colour;
        for (const { left, top, radius } of notes.filter((note) => this.groupOf(note) === group)) {
          pen.beginPath();
          pen.arc(left, top, radius, 0, 2 * Math.PI);
          pen.fill();
        }
      });
    };
    pen.strokeStyle = style.color;
    pen.lineWidth = 0.7;
    // From afar, a link or two for each note show the shape, and thousands more would only be slow.
    const faint = Math.min(Math.max(2.5 / Math.sqrt(seen.length), 0.05), 0.25);
    lines(seen.slice(-MAX_LINES / 2), marked ? faint / 2 : faint, Math.ceil(MAX_LINES / seen.length));
    if (chosen) lines([chosen], 0.5, Infinity);
    dots(seen, marked ? 0.15 : 1);
    const first = [chosen ?? (marked ? null : this.centre)].filter(Boolean);
    if (marked) dots([...first, ...marked].filter(isSeen), 1);
    pen.globalAlpha = 1;
    this.label(pen, style, [...new Set([...first, ...(marked ?? seen)])].filter(isSeen), width, height);
  }

  // Names go to the best-linked notes in view, as many as fit with room between them.
  label(pen, style, notes, width, height) {
    const taken = [], most = Math.min(MAX_LABELS, notes.length > 60 ? (width * height) / 26000 : Infinity);
    Object.assign(pen, { font: `500 12px ${style.fontFamily}`, textAlign: "center", lineJoin: "round", lineWidth: 3 });
    Object.assign(pen, { fillStyle: style.color, strokeStyle: style.backgroundColor });
    for (const { name, left, top, radius } of notes.slice(0, 4 * MAX_LABELS)) {
      const text = name.length > LABEL_MAX_CHARS ? `${name.slice(0, LABEL_MAX_CHARS - 1)}…` : name;
      const half = pen.measureText(text).width / 2 + 5;
      const x = Math.min(Math.max(left, half), width - half);
      const isFree = (y) => !taken.some((box) => Math.abs(box.y - y) < 18 && Math.abs(box.x - x) < box.half + half);
      const y = [top + radius + 13, top - radius - 5].find(isFree);
      if (!y) continue;
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
      if (taken.push({ x, y, half }) >= most) break;
    }
  }
}

function start() {
  for (const root of document.querySelectorAll(".graph")) root.graph ??= new Graph(root);
}
start();
addEventListener("pagechange", start);
