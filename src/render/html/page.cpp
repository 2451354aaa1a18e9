#include "render/html/page.hpp"

#include "render/html/markup.hpp"
#include "render/html/script.hpp"
#include "render/html/sequence.hpp"
#include "render/html/svg.hpp"
#include "support/digest.hpp"
#include "support/version.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>

namespace tdmacheck::render {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #16191d; background: #fff; max-width: 62em; margin: 2em auto; padding: 0 1em;
  overflow-wrap: break-word; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
h1 { font-size: 1.45em; margin: .3em 0 .8em; padding: .4em .7em; border-left: .5em solid #a0a6ad; background: #f1f2f4; }
h1.safe { border-color: #0072b2; background: #e8f3fa; }
h1.unsafe { border-color: #d55e00; background: #fcefe5; }
h2 { font-size: 1.15em; margin: 1.6em 0 .4em; border-bottom: 1px solid #ccd; break-after: avoid; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .15em 1.2em; margin: 0; }
dt { font-weight: 600; } dd { margin: 0; }
.passage { margin: .8em 0; } .passage p { margin: .1em 0; }
.table { overflow: auto; margin: .6em 0; } .table.long { max-height: 32em; }
table { border-collapse: collapse; font-size: 14px; } th, td { border: 1px solid #ccd; padding: .15em .55em; text-align: left; }
thead { position: sticky; top: 0; background: #f1f2f4; } th { overflow-wrap: normal; } tr { break-inside: avoid; }
td.number { text-align: right; } td.number, td.word { white-space: nowrap; }
tr.pickable { cursor: pointer; } tr.pickable:hover { background: #e8f3fa; }
td.safe { background: #e8f3fa; } td.unsafe { background: #f6c9a8; font-weight: 700; } td.unknown { background: #ddd; font-style: italic; }
figure { margin: 0; break-inside: avoid; } svg.picture { display: block; width: 100%; height: auto; }
.legend { display: inline-block; margin: 0 1.2em .2em 0; font-size: 13px; } .legend svg { vertical-align: middle; }
.halo { paint-order: stroke; stroke: #fff; stroke-width: 3px; stroke-linejoin: round; }
.controls { display: flex; flex-wrap: wrap; gap: .3em; margin-bottom: .3em; } .controls small { width: 100%; color: #555; }
.controls + svg { outline: 1px solid #ccd; user-select: none; } .zoomed svg.picture { cursor: grab; touch-action: none; }
.zoomed .pinned { transform: scale(var(--shrink)); } .zoomed .view path:not(.pinned) { vector-effect: non-scaling-stroke; }
.zoomed .name, .picking .name { display: none; } .picking .view { opacity: .35; }
.overlay { pointer-events: none; font-size: 12px; font-weight: 700; }
.overlay line, .overlay circle { stroke: #000; stroke-width: 2px; fill: #fff; }
.picked { max-height: 9em; overflow: auto; margin-top: .3em; font-size: 13px; white-space: pre-wrap; }
@media print {
  .controls { display: none; } .table, .table.long, .picked { max-height: none; overflow: visible; } thead { position: static; }
  table { font-size: 10px; } td.word { white-space: normal; overflow-wrap: anywhere; }
}
)";

const char* class_of(document::tone mood) {
  constexpr std::array classes{"safe", "unsafe", "unknown"};
  return classes.at(static_cast<std::size_t>(mood));
}

std::string markup_of(const document::heading& part) { return "<h2>" + escaped(part.title) + "</h2>\n"; }

std::string markup_of(const document::picture& drawn) { return as_svg(drawn); }

using chart_ref = std::shared_ptr<const document::sequence_chart>;

std::string markup_of(const chart_ref& drawn) { return as_table(*drawn); }

std::string markup_of(const document::passage& text) {
  constexpr double indent_in_em = 1.5;
  std::string markup = "<div class=\"passage\">\n";
  for (const document::passage::line& each : text.lines) {
    markup += "<p";
    if (each.depth != 0)
      markup += fmt::format(R"( style="margin-left: {}em")", indent_in_em * each.depth);
    markup += ">" + escaped(each.text) + "</p>\n";
  }
  return markup + "</div>\n";
}

std::string markup_of(const document::table::cell& cell, const document::table::column& column) {
  std::string markup = "<td";
  if (cell.shade && column.holds_numbers)
    markup += fmt::format(R"( class="{} number")", class_of(*cell.shade));
  else if (cell.shade)
    markup += fmt::format(R"( class="{}")", class_of(*cell.shade));
  else if (column.holds_numbers)
    markup += R"( class="number")";
  else if (cell.text.find(' ') == std::string::npos) // A name does not break at its hyphens.
    markup += R"( class="word")";
  if (!cell.note.empty())
    markup += fmt::format(R"( title="{}")", escaped(cell.note));
  return markup + ">" + escaped(cell.text) + "</td>";
}

std::string markup_of(const document::table& cells) {
  assert(cells.subjects.empty() || cells.subjects.size() == cells.rows.size());
  // On a screen a longer table scrolls in a box, so that it does not bury what follows.
  constexpr std::size_t most_rows_at_once = 30;
  std::string markup =
      fmt::format(R"(<div class="table{}"><table>)", cells.rows.size() > most_rows_at_once ? " long" : "");
  if (std::ranges::any_of(cells.columns, [](const auto& column) { return !column.title.empty(); })) {
    markup += "<thead><tr>";
    for (const document::table::column& column : cells.columns)
      markup += "<th>" + escaped(column.title) + "</th>";
    markup += "</tr></thead>\n";
  }
  for (std::size_t row = 0; row < cells.rows.size(); ++row) {
    markup += "<tr";
    if (!cells.subjects.empty())
      markup += fmt::format(R"( data-about="[{}]")", fmt::join(cells.subjects[row], ","));
    markup += ">";
    for (std::size_t k = 0; k < cells.rows[row].size(); ++k)
      markup += markup_of(cells.rows[row][k], cells.columns.at(k));
    markup += "</tr>\n";
  }
  return markup + "</table></div>\n";
}

std::string markup_of(const std::vector<document::block>& blocks) {
  std::string markup;
  for (const document::block& part : blocks)
    if (part.shown_to != document::audience::user)
      markup += std::visit([](const auto& content) { return markup_of(content); }, part.content);
  return markup;
}

bool is_explorable(const document::block& part) {
  const auto* drawn = std::get_if<document::picture>(&part.content);
  return drawn != nullptr && drawn->explorable;
}

bool is_sequence_chart(const document::block& part) {
  return std::holds_alternative<chart_ref>(part.content);
}

std::string facts_of(const document::result& shown) {
  std::string markup;
  const auto add = [&](std::string_view name, std::string_view text) {
    markup += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escaped(name), escaped(text));
  };
  for (const document::fact& each : shown.facts)
    if (each.shown_to != document::audience::user)
      add(each.name, each.text);
  add("Made by", fmt::format("tdmacheck {} {}", version(), shown.command));
  add("Hash of the inputs", digest(shown.inputs));
  return markup;
}

} // namespace

std::string as_html(const document::result& shown) {
  const std::string title = escaped(shown.headline.empty() ? "tdmacheck " + shown.command : shown.headline);
  std::string body = fmt::format("<dl>{}</dl>\n{}{}{}", facts_of(shown), svg_definitions(),
                                 markup_of(shown.body), markup_of(shown.appendix));
  std::string policy = "default-src 'none'; style-src 'unsafe-inline'";
  std::string styles(style);
  std::string script;
  if (std::ranges::any_of(shown.body, is_explorable))
    script = explore_script;
  if (std::ranges::any_of(shown.body, is_sequence_chart)) {
    styles += sequence_style;
    script += sequence_script;
  }
  if (!script.empty()) {
    // No text of the page can hold the page's digest, so no other script could run even if it got in.
    const std::string nonce = digest(title + body);
    policy += fmt::format("; script-src 'nonce-{}'", nonce);
    body += fmt::format("<script nonce=\"{}\">\n{}</script>\n", nonce, script);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{3}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head>
<body><h1 class="{2}">{0}</h1>
{4}</body></html>
)",
                     title, styles, class_of(shown.mood), policy, body);
}

} // namespace tdmacheck::render
