#include "render/html/sequence.hpp"

#include "render/html/markup.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <array>

namespace tdmacheck::render {
namespace {

using chart = document::sequence_chart;

/// A long name may break after an underscore or a dot, and before a bracket.
std::string breakable(std::string_view name) {
  std::string markup;
  for (const char letter : escaped(name)) {
    if (letter == '(')
      markup += "<wbr>";
    markup += letter;
    if (letter == '_' || letter == '.')
      markup += "<wbr>";
  }
  return markup;
}

/// Lifeline k stands at `--k`, which the filter's script may change.
std::string on_lifeline(std::string_view kind, std::size_t lifeline, std::string_view text) {
  return fmt::format(R"html(<span class="{0}" data-on="{1}" style="--at:var(--{1})">{2}</span>)html", kind,
                     lifeline, breakable(text));
}

std::string arrows_of(const chart::message& sent, const std::vector<chart::event>& events) {
  constexpr std::array kinds{"binary", "broadcast", "joint"};
  const std::size_t from = events.front().lifeline;
  std::string markup;
  if (!sent.name.empty())
    markup = on_lifeline("channel", from, sent.name + "!");
  for (const chart::event& receiver : events) {
    const std::size_t to = receiver.lifeline;
    if (to == from)
      continue;
    markup += fmt::format(
        R"html(<span class="arrow {0} {1}" data-on="{2} {3}" style="--at:var(--{2});--to:var(--{3})"></span>)html",
        kinds.at(static_cast<std::size_t>(sent.kind)), to < from ? "left" : "right", std::min(from, to),
        std::max(from, to));
  }
  return markup;
}

std::string lifelines_of(const chart::row& each) {
  std::string markup = R"(<div class="lifelines">)";
  if (!each.caption.empty())
    markup += R"(<span class="caption">)" + escaped(each.caption) + "</span>";
  if (each.sent)
    markup += arrows_of(*each.sent, each.events);
  for (const chart::event& happening : each.events)
    markup += on_lifeline("location", happening.lifeline, happening.location);
  return markup + "</div>";
}

std::string lines_of(const document::passage& text) {
  std::string markup = "<pre>";
  for (const document::passage::line& each : text.lines)
    markup += escaped(each.text) + "\n";
  return markup + "</pre>";
}

std::string row_of(const chart::row& each) {
  constexpr std::array kinds{"start", "step", "folded", "mark", "end"};
  std::string classes = kinds.at(static_cast<std::size_t>(each.kind));
  if (each.is_in_loop)
    classes += " loop";
  if (each.is_repeated)
    classes += " repeated";
  std::string time = escaped(each.time);
  if (!each.delay.empty())
    time += " <small>+" + escaped(each.delay) + "</small>";
  std::string values;
  for (const std::string& word : split(each.changes, " ")) // A name does not break at its brackets.
    values += R"(<span class="change">)" + escaped(word) + "</span> ";
  if (!each.detail.lines.empty() && each.kind != chart::row::form::end)
    values = fmt::format(R"(<details><summary title="the whole state">{}</summary>{}</details>)", values,
                         lines_of(each.detail));
  std::string markup = fmt::format("<tr class=\"{}\"><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                                   classes, escaped(each.steps), time, lifelines_of(each), values);
  if (each.kind == chart::row::form::end)
    markup += fmt::format("<tr class=\"end\"><td colspan=\"4\">{}</td></tr>\n", lines_of(each.detail));
  return markup;
}

} // namespace

std::string as_table(const chart& drawn) {
  constexpr std::array moods{"witness", "violation", "rejected"};
  std::string places = fmt::format("--count:{}", drawn.lifelines.size());
  std::string heads;
  for (std::size_t k = 0; k < drawn.lifelines.size(); ++k) {
    places += fmt::format(";--{0}:{0}", k);
    heads += on_lifeline("process", k, drawn.lifelines[k]);
  }
  std::string markup = fmt::format(R"(<div class="sequence {}" style="{}">
<p class="key">A box is the location after a step. A solid arrow is a handshake, a dashed one a broadcast, and a plain line a joint step.
A grey row takes the same edges as earlier steps, and shows where that ends; a bar marks the block that it repeats. Open a row for its whole state.</p>
<table><thead><tr><th>step</th><th>time</th><th><div class="lifelines">{}</div></th><th>changes</th></tr></thead>
<tbody>
)",
                                   moods.at(static_cast<std::size_t>(drawn.mood)), places, heads);
  for (const chart::row& each : drawn.rows)
    markup += row_of(each);
  return markup + "</tbody></table></div>\n";
}

} // namespace tdmacheck::render
