// Arranges the prerequisite graph in rows. Points arrive after their prerequisites.

/**
 * Gives rows of { point, above }, where `above` holds the places in the row before that lead here. A link that
 * skips a row has a place there with no point, so that it never seems to pass through one. Each link is
 * { from, to, places }.
 */
export function arrange(points) {
  const depths = depthsOf(points);
  const rows = [];
  function add(depth, place) {
    (rows[depth] ??= []).push(place);
    return place;
  }
  const places = new Map(points.map((point) => [point.name, add(depths.get(point.name), { point, above: [] })]));

  const links = directLinks(points).map(([from, to]) => {
    const path = [places.get(from)];
    for (let depth = depths.get(from) + 1; depth < depths.get(to); depth++) path.push(add(depth, { above: path.slice(-1) }));
    places.get(to).above.push(path[path.length - 1]);
    return { from, to, places: [...path, places.get(to)] };
  });

  // Each goes under the middle of what leads to it, so that few lines cross.
  const wish = ({ above }) => (above.length ? above.reduce((sum, { across }) => sum + across, 0) / above.length : 1);
  for (const row of rows) {
    row.sort((one, other) => wish(one) - wish(other));
    row.forEach((place, index) => (place.across = (index + 0.5) / row.length));
  }
  return { rows, links };
}

function depthsOf(points) {
  const depths = new Map();
  for (const { name, prerequisites } of points) depths.set(name, Math.max(-1, ...prerequisites.map((each) => depths.get(each))) + 1);
  return depths;
}

/** Without those that other links already imply. */
function directLinks(points) {
  const ancestors = new Map();
  return points.flatMap(({ name, prerequisites }) => {
    const implied = new Set(prerequisites.flatMap((each) => ancestors.get(each)));
    const direct = prerequisites.filter((each) => !implied.has(each));
    ancestors.set(name, [...implied, ...direct]);
    return direct.map((each) => [each, name]);
  });
}
