// A form's fields as the API's JSON. A name is a path: `promotion.tiers.0.award`.

const READERS = {
  number: Number,
  json: JSON.parse,
  lines: (text) => text.split(/[\r\n]+/),
};

export function bodyOf(form) {
  const body = {};
  for (const field of form.querySelectorAll("[name]")) {
    const path = field.name.split(".");
    const value = valueOf(field);
    // A blank clears a whole field, and within one leaves the default.
    if (value === null) body[path[0]] ??= null;
    else place(body, path, value);
  }
  return withoutGaps(body);
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  const { kind = field.type } = field.dataset;
  const text = field.value.trim();
  if (!text && kind !== "lines" && kind !== "string") return null;
  return (READERS[kind] ?? String)(text);
}

function place(parent, [key, ...rest], value) {
  if (rest.length) place((parent[key] ??= /^\d+$/.test(rest[0]) ? [] : {}), rest, value);
  else parent[key] = value;
}

function withoutGaps(value) {
  if (Array.isArray(value)) return value.filter(() => true).map(withoutGaps);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutGaps(inner)]));
}

/** The API names a field by its path, and people know it by its label. */
export function inLabels(message, form) {
  const labelled = [...form.querySelectorAll("label > [name], fieldset[data-name]")];
  return message.replace(/[a-z_]+(\.[a-z_]+)*/g, (path) => {
    const named = (element) => `.${element.dataset.name ?? element.name}`.replace(/\.\d+/g, "").endsWith(`.${path}`);
    const element = labelled.find(named);
    return (element?.closest("label") ?? element)?.querySelector("span, legend").textContent ?? path;
  });
}
