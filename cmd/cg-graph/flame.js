// Hover, zoom and search for the flame graph. Names reach this script only as the text of nodes.
const svg = document.documentElement, byId = id => document.getElementById(id);
const HINT = 'Click a frame to zoom, Escape to reset, / to search.';
const frames = new Map([...byId('frames').children].map(g => {
  const [name, figures] = g.firstChild.textContent.split('\n'), rect = g.children[1];
  return [g, {g, name, figures, rect, text: g.children[2], y: +rect.getAttribute('y'),
    start: BigInt(g.dataset.start), cost: BigInt(g.dataset.cost)}];
}));
const [all] = frames.values();
let focused = all;

function add(parent, tag, attributes, space = svg.namespaceURI) {
  return set(parent.appendChild(document.createElementNS(space, tag)), attributes);
}
function set(element, attributes) {
  for (const key in attributes) element.setAttribute(key, attributes[key]);
  return element;
}
function fit(name, letters) {
  if (name.length > letters) name = name.replace(/^0x0+(?=.)/, '0x');
  for (const group of [/<[^<>]*>/g, /\([^()]*\)/g])
    for (let i = 0; i < 20 && name.length > letters; i++) name = name.replace(group, '');
  if (name.length > letters) name = name.replace(/^.*::(?=.)/, '');
  return name.length > letters ? name.slice(0, letters - 1) + '\u2026' : name;
}
function place(frame, x, width) {
  const letters = Math.floor((width - 2 * PADDING) / LETTER);
  set(frame.rect, {x, width: width > 2 ? width - 0.7 : width});
  if (letters < FEWEST_LETTERS) return frame.text?.replaceChildren();
  frame.text ??= add(frame.g, 'text', {y: frame.y + 13});
  const name = fit(frame.name, letters) || frame.name.slice(0, letters);
  const whole = `${name} ${frame.g.dataset.change ?? ''}`.trimEnd();
  set(frame.text, {x: x + PADDING}).textContent = whole.length > letters ? name : whole;
}
function zoom(target) {
  const room = innerWidth - 3 * MARGIN, scale = room / (Number(target.cost) || 1);
  focused = target;
  for (const frame of frames.values()) {
    const offset = frame.start - target.start, above = frame.y < target.y;
    const shown = offset < target.cost && offset + frame.cost > 0;
    frame.g.classList.toggle('hidden', !shown);
    frame.g.classList.toggle('above', above);
    if (shown && above) place(frame, MARGIN, room);
    else if (shown) place(frame, MARGIN + Number(offset) * scale, Number(frame.cost) * scale);
  }
  set(box, {x: MARGIN + room - 240});
  set(matched, {x: MARGIN + room});
}
function matcher(pattern) {
  try {
    const expression = new RegExp(pattern, /[A-Z]/.test(pattern) ? '' : 'i');
    return name => expression.test(name);
  } catch {
    return name => name.includes(pattern);
  }
}
function search() {
  const matches = matcher(input.value), found = [];
  for (const frame of frames.values())
    if (frame.g.classList.toggle('match', !!input.value && frame != all && matches(frame.name)))
      found.push(frame);
  found.sort((a, b) => Number(a.start - b.start) || a.y - b.y);
  let sum = 0n, end = 0n;
  for (const frame of found)
    if (frame.start >= end) sum += frame.cost, end = frame.start + frame.cost;
  const share = sum && (sum * 20000n + all.cost) / (2n * all.cost);
  matched.textContent = input.value &&
    `Matched ${share / 100n}.${String(share % 100n).padStart(2, '0')}%`;
}
function describe(frame) {
  byId('details').textContent = frame ? `${frame.figures}: ${frame.name}` : HINT;
}

const box = add(svg, 'foreignObject', {y: 6, width: 240, height: 28});
const input = add(box, 'input', {id: 'search', placeholder: 'Search (regular expression)',
  style: 'box-sizing:border-box;width:100%;height:24px'}, 'http://www.w3.org/1999/xhtml');
const matched = add(svg, 'text', {id: 'matched', class: 'note', y: 44, 'text-anchor': 'end'});
const frameAt = event => frames.get(event.target.parentNode);
input.oninput = search;
svg.onmouseover = event => describe(frameAt(event));
byId('frames').onclick = event => zoom(frameAt(event));
onresize = () => zoom(focused);
onkeydown = event => {
  if (event.key == 'Escape') input.value = '', search(), zoom(all);
  if (event.key == '/' && event.target != input) event.preventDefault(), input.focus();
};
svg.removeAttribute('viewBox');
set(svg, {width: '100%'});
describe();
zoom(all);
