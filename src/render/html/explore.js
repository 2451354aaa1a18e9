// Lets the reader zoom and pan a picture of a graph, and pick out its nodes and links. The page is complete
// without it. Users' text only ever goes into text nodes.
'use strict';

const mostZoom = 200;
/// Within how many units of the unzoomed picture a click hits something.
const reach = 9;
/// More names than these would hide the links.
const mostNamed = 200;

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function draw(parent, tag, attributes) {
  const shape = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes))
    shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

function distanceToSegment(point, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(from.x + share * dx - point.x, from.y + share * dy - point.y);
}

function nearest(items, distanceOf) {
  let best = null;
  let least = reach;
  for (const item of items) {
    const distance = distanceOf(item);
    if (distance < least)
      [best, least] = [item, distance];
  }
  return best;
}

class Explorer {
  constructor(figure) {
    const graph = JSON.parse(figure.dataset.graph);
    this.nodes = graph.nodes.map(([name, label, note, x, y]) => ({name, label, note, x, y}));
    this.links = graph.links.map(([from, to, note]) => ({from: this.nodes[from], to: this.nodes[to], note}));
    this.figure = figure;
    this.svg = figure.querySelector('svg.picture');
    this.view = this.svg.querySelector('.view');
    this.overlay = draw(this.svg, 'g', {class: 'overlay'});
    this.size = this.svg.viewBox.baseVal;
    this.addControls(graph.selections);
    this.followPointer();
    this.followRows();
    this.showAll();
  }

  // ---- The part that is in view

  placeOf(node) {
    return {x: (node.x - this.centre.x) * this.zoom + this.size.width / 2,
            y: (node.y - this.centre.y) * this.zoom + this.size.height / 2};
  }

  lookAt(centre, zoom) {
    this.zoom = Math.min(Math.max(zoom, 1), mostZoom);
    const inside = (value, length) =>
      Math.min(Math.max(value, length / 2 / this.zoom), length - length / 2 / this.zoom);
    this.centre = {x: inside(centre.x, this.size.width), y: inside(centre.y, this.size.height)};
    const origin = this.placeOf({x: 0, y: 0});
    this.view.setAttribute('transform', `translate(${origin.x} ${origin.y}) scale(${this.zoom})`);
    this.view.style.setProperty('--shrink', 1 / this.zoom);
    this.figure.classList.toggle('zoomed', this.zoom > 1);
    this.drawOverlay();
  }

  /// What is at `place` stays there.
  zoomBy(factor, place = {x: this.size.width / 2, y: this.size.height / 2}) {
    const zoom = Math.min(this.zoom * factor, mostZoom);
    const shift = 1 / this.zoom - 1 / zoom;
    this.lookAt({x: this.centre.x + (place.x - this.size.width / 2) * shift,
                 y: this.centre.y + (place.y - this.size.height / 2) * shift}, zoom);
  }

  panBy(x, y) {
    this.lookAt({x: this.centre.x + x / this.zoom, y: this.centre.y + y / this.zoom}, this.zoom);
  }

  zoomToPicked() {
    const margin = 40;
    const span = axis => {
      const values = this.pickedNodes.map(node => node[axis]);
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return {middle: (low + high) / 2, length: 1.5 * (high - low) + margin};
    };
    const [x, y] = [span('x'), span('y')];
    // A small network is readable as a whole.
    const enough = Math.sqrt(this.nodes.length) / 4;
    this.lookAt({x: x.middle, y: y.middle},
                Math.min(this.size.width / x.length, this.size.height / y.length, enough));
  }

  showAll() {
    this.pickedLinks = [];
    this.pickedNodes = [];
    this.list.replaceChildren();
    this.lookAt({x: 0, y: 0}, 1);
  }

  // ---- What is picked

  pick(title, links, nodes = []) {
    this.pickedLinks = links;
    this.pickedNodes = [...new Set([...nodes, ...links.flatMap(link => [link.from, link.to])])];
    this.list.replaceChildren();
    if (title)
      append(this.list, 'b', {textContent: title});
    for (const link of links)
      append(this.list, 'div', {textContent: `${link.from.name} → ${link.to.name}  ${link.note}`});
    this.drawOverlay();
  }

  pickNode(node) {
    this.pick(node.note, this.links.filter(link => link.from === node || link.to === node), [node]);
  }

  /// The graph lists a link in one direction only.
  linkBetween([from, to]) {
    const ends = [this.nodes[from], this.nodes[to]];
    return this.links.find(link => ends.includes(link.from) && ends.includes(link.to)) ??
           {from: ends[0], to: ends[1], note: ''};
  }

  pickAt(place) {
    const node = nearest(this.nodes, each => distanceToSegment(place, this.placeOf(each), this.placeOf(each)));
    const link = nearest(this.links, each => distanceToSegment(place, this.placeOf(each.from), this.placeOf(each.to)));
    if (node)
      this.pickNode(node);
    else
      this.pick('', link ? [link] : []);
  }

  find(text) {
    let found = this.nodes.filter(node => node.name === text);
    if (found.length === 0)
      found = this.nodes.filter(node => node.name.toLowerCase().includes(text.trim().toLowerCase()));
    if (found.length === 1)
      this.pickNode(found[0]);
    else
      this.pick(`${found.length} nodes have “${text}” in their names.`, [], found);
    if (found.length !== 0)
      this.zoomToPicked();
  }

  // ---- What is drawn over the picture, at a size that does not follow the zoom

  drawOverlay() {
    this.overlay.replaceChildren();
    this.figure.classList.toggle('picking', this.pickedNodes.length !== 0);
    for (const link of this.pickedLinks) {
      const [from, to] = [this.placeOf(link.from), this.placeOf(link.to)];
      draw(this.overlay, 'line', {x1: from.x, y1: from.y, x2: to.x, y2: to.y});
    }
    const isInView = node => {
      const {x, y} = this.placeOf(node);
      return x >= 0 && x <= this.size.width && y >= 0 && y <= this.size.height;
    };
    let named = this.pickedNodes.filter(isInView);
    for (const {x, y} of named.map(node => this.placeOf(node)))
      draw(this.overlay, 'circle', {cx: x, cy: y, r: 5});
    if (this.zoom > 1 && this.pickedNodes.length === 0)
      named = this.nodes.filter(isInView);
    if (named.length <= mostNamed)
      this.drawNames(named);
  }

  /// Each goes to the first side of its node where it covers no node that is named, and no earlier name.
  drawNames(named) {
    const [height, gap] = [14, 7];
    const taken = named.map(node => this.placeOf(node)).map(({x, y}) => ({x: x - 5, y: y - 5, width: 10, height: 10}));
    const isFree = box =>
      box.x >= 0 && box.y >= 0 && box.x + box.width <= this.size.width && box.y + height <= this.size.height &&
      taken.every(other => box.x >= other.x + other.width || other.x >= box.x + box.width ||
                           box.y >= other.y + other.height || other.y >= box.y + height);
    const texts = named.map(node =>
      Object.assign(draw(this.overlay, 'text', {class: 'halo'}), {textContent: node.label}));
    const widths = texts.map(text => text.getComputedTextLength());
    named.forEach((node, k) => {
      const {x, y} = this.placeOf(node);
      const width = widths[k];
      const room = [[x - width / 2, y + gap], [x - width / 2, y - gap - height],
                    [x + gap, y - height / 2], [x - gap - width, y - height / 2]]
        .map(([left, top]) => ({x: left, y: top, width, height})).find(isFree);
      if (room) {
        taken.push(room);
        texts[k].setAttribute('x', room.x);
        texts[k].setAttribute('y', room.y + height - 3);
      } else {
        texts[k].remove();
      }
    });
  }

  // ---- The reader's hands

  addControls(selections) {
    const bar = append(this.figure, 'div', {className: 'controls'});
    this.svg.before(bar);
    const button = (textContent, onclick) => append(bar, 'button', {textContent, onclick});
    button('Zoom in', () => this.zoomBy(2));
    button('Zoom out', () => this.zoomBy(1 / 2));
    button('Show all', () => this.showAll());
    for (const [title, ends] of selections)
      button(title, () => {
        this.pick(title, ends.map(pair => this.linkBetween(pair)));
        this.zoomToPicked();
      });
    const search = append(bar, 'input', {type: 'search', placeholder: 'Find a node', ariaLabel: 'Find a node'});
    search.onchange = () => {
      if (search.value === '')
        this.showAll();
      else
        this.find(search.value);
    };
    append(bar, 'small', {textContent: 'Click a node, a link or a row of a table to pick it out. ' +
                                       'Ctrl and the wheel zoom; dragging and the arrow keys pan.'});
    this.list = append(this.figure, 'div', {className: 'picked', ariaLive: 'polite'});
    this.svg.after(this.list);
  }

  followPointer() {
    const placeOf = event =>
      new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    let held = null;
    let hasDragged = false;
    this.svg.onpointerdown = event => {
      held = placeOf(event);
      hasDragged = false;
    };
    this.svg.onpointermove = event => {
      const now = placeOf(event);
      const tremor = 3;
      if (!held || event.buttons !== 1 || (!hasDragged && Math.hypot(now.x - held.x, now.y - held.y) < tremor))
        return;
      hasDragged = true;
      this.panBy(held.x - now.x, held.y - now.y);
      held = now;
    };
    this.svg.onpointerup = event => {
      if (held && !hasDragged)
        this.pickAt(placeOf(event));
      held = null;
    };
    this.svg.onpointerleave = () => { held = null; };
    // The wheel alone scrolls the page. A touchpad's pinch comes with Ctrl.
    this.svg.addEventListener('wheel', event => {
      if (!event.ctrlKey)
        return;
      event.preventDefault();
      this.zoomBy(2 ** (-event.deltaY / 200), placeOf(event));
    }, {passive: false});
    this.svg.tabIndex = 0;
    this.svg.onkeydown = event => {
      const step = {ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80]}[event.key];
      if (step && this.zoom > 1) {
        event.preventDefault();
        this.panBy(...step);
      }
    };
  }

  followRows() {
    for (const row of document.querySelectorAll('tr[data-about]')) {
      row.classList.add('pickable');
      row.onclick = () => {
        if (!getSelection().isCollapsed) // The reader is copying a name.
          return;
        const ends = JSON.parse(row.dataset.about);
        if (ends.length === 1)
          this.pickNode(this.nodes[ends[0]]);
        else
          this.pick('', [this.linkBetween(ends)]);
        this.zoomToPicked();
        this.figure.scrollIntoView();
      };
    }
  }
}

new Explorer(document.querySelector('figure[data-graph]'));
