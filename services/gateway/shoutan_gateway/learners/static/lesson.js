import { $ } from "../pages/dom.js";
import { illustrated } from "./parts.js";

const [view, title] = [$("#view"), $("article h2").textContent];
const text = view.textContent.replace(/^\s*# +(.*)/, (line, heading) => (heading.trim() === title ? "" : line));
view.replaceWith(illustrated(text));
