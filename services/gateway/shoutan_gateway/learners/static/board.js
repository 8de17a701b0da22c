// A `board` block as a drawing. The notation is that of shoutan_common/diagrams.py.

const SPELLINGS = { x: "X", "●": "X", o: "O", "○": "O", "+": ".", "·": "." };
const STARS = { 9: [2, 6], 13: [3, 9], 19: [3, 9, 15] };
const STEP = 34;

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}

/** Null unless the text is a whole board, since a model may write anything. */
export function board(text) {
  const lines = text.normalize("NFKC").toLowerCase().split("\n");
  const rows = lines.map((line) => [...line.replace(/\s/g, "")].map((mark) => SPELLINGS[mark] ?? mark).join("")).filter(Boolean);
  const [height, width] = [rows.length, rows[0]?.length];
  if (height < 2 || height > 19 || !rows.every((row) => row.length === width && /^[XO.a-n]{2,19}$/.test(row))) return null;

  const across = rows.map((_, y) => `M0 ${y}H${width - 1}`);
  const down = [...rows[0]].map((_, x) => `M${x} 0V${height - 1}`);
  const stars = (width === height && STARS[width]) || [];
  const starPoints = stars.flatMap((x) => stars.map((y) => [x, y])).concat(stars.length === 2 ? [[(width - 1) / 2, (width - 1) / 2]] : []);
  return svg(
    "svg",
    { class: "board", role: "img", "aria-label": describe(rows), width: (width + 0.4) * STEP, viewBox: `-.7 -.7 ${width + 0.4} ${height + 0.4}` },
    svg("path", { d: [...across, ...down].join("") }),
    starPoints.map(([cx, cy]) => svg("circle", { class: "star", cx, cy, r: 0.1 })),
    rows.flatMap((row, y) => [...row].flatMap((mark, x) => point(mark, x, y))),
  );
}

function point(mark, x, y) {
  if (mark === ".") return [];
  const colour = { X: "black", O: "white" }[mark];
  if (colour) return [svg("circle", { class: colour, cx: x, cy: y, r: 0.47 })];
  return [svg("circle", { class: "clearing", cx: x, cy: y, r: 0.33 }), svg("text", { x, y: y + 0.2 }, mark)];
}

function describe(rows) {
  const name = (mark) => ({ X: "黑", O: "白" })[mark] ?? mark;
  const marks = rows.flatMap((row, y) => [...row].map((mark, x) => mark !== "." && `${name(mark)} ${y + 1}行${x + 1}列`));
  return `棋图，${rows.length}行${rows[0].length}列：${marks.filter(Boolean).join("，") || "空棋盘"}`;
}
