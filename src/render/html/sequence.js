// Filters each message sequence chart by process. Without this script a chart shows them all.
'use strict';

for (const chart of document.querySelectorAll('.sequence')) {
  const filter = document.createElement('div');
  filter.className = 'filter';
  const boxes = [...chart.querySelectorAll('.process')].map(head => {
    const box = Object.assign(document.createElement('input'), {type: 'checkbox', checked: true});
    filter.appendChild(document.createElement('label')).append(box, head.textContent);
    return box;
  });
  const status = document.createElement('output');

  const apply = () => {
    let count = 0;
    boxes.forEach((box, lifeline) => {
      chart.style.setProperty('--' + lifeline, count);
      if (box.checked)
        ++count;
    });
    chart.style.setProperty('--count', Math.max(count, 1));
    for (const part of chart.querySelectorAll('[data-on]'))
      part.hidden = part.dataset.on.split(' ').some(lifeline => !boxes[lifeline].checked);

    let hidden = 0;
    for (const row of chart.querySelectorAll('tr.step, tr.folded')) {
      const shown = row.querySelector('.location:not([hidden])');
      row.hidden = !shown && row.querySelector('.location') !== null;
      if (row.hidden)
        ++hidden;
      // If the sender is hidden, the channel's name stands at a receiver.
      const channel = row.querySelector('.channel');
      if (channel && shown) {
        channel.textContent = channel.textContent.slice(0, -1) + (channel.hidden ? '?' : '!');
        channel.style.cssText = shown.style.cssText;
        channel.hidden = false;
      }
    }
    status.textContent = hidden === 0 ? '' : `Rows hidden by the filter: ${hidden}`;
  };

  for (const [title, checked] of [['All', true], ['None', false]]) {
    const button = filter.appendChild(document.createElement('button'));
    button.textContent = title;
    button.addEventListener('click', () => {
      for (const box of boxes)
        box.checked = checked;
      apply();
    });
  }
  filter.append(status);
  filter.addEventListener('change', apply);
  chart.querySelector('table').before(filter);
}
