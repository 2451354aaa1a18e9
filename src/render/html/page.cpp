#include "render/html/page.hpp"

#include "render/html/markup.hpp"
#include "render/html/svg.hpp"
#include "support/digest.hpp"
#include "support/version.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tdmacheck::render {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #16191d; background: #fff; max-width: 62em; margin: 2em auto; padding: 0 1em;
  overflow-wrap: anywhere; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
h1 { font-size: 1.45em; margin: .3em 0 .8em; padding: .4em .7em; border-left: .5em solid #a0a6ad; background: #f1f2f4; }
h1.safe { border-color: #0072b2; background: #e8f3fa; }
h1.unsafe { border-color: #d55e00; background: #fcefe5; }
h2 { font-size: 1.15em; margin: 1.6em 0 .4em; border-bottom: 1px solid #ccd; break-after: avoid; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15em 1.2em; margin: 0; }
dt { font-weight: 600; } dd { margin: 0; }
.passage { margin: .8em 0; } .passage p { margin: .1em 0; }
table { border-collapse: collapse; margin: .6em 0; } th, td { border: 1px solid #ccd; padding: .15em .7em; text-align: left; }
th { overflow-wrap: normal; } td.number { text-align: right; white-space: nowrap; }
td.safe { background: #e8f3fa; } td.unsafe { background: #f6c9a8; font-weight: 700; } td.unknown { background: #ddd; font-style: italic; }
svg.picture { display: block; width: 100%; height: auto; break-inside: avoid; }
.legend { display: inline-block; margin: 0 1.2em .2em 0; font-size: 13px; } .legend svg { vertical-align: middle; }
.halo { paint-order: stroke; stroke: #fff; stroke-width: 3px; stroke-linejoin: round; }
)";

const char* class_of(document::tone mood) {
  constexpr std::array classes{"safe", "unsafe", "unknown"};
  return classes.at(static_cast<std::size_t>(mood));
}

std::string markup_of(const document::heading& part) { return "<h2>" + escaped(part.title) + "</h2>\n"; }

std::string markup_of(const document::picture& drawn) { return as_svg(drawn); }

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
  if (cell.shade)
    markup += fmt::format(R"( class="{}")", class_of(*cell.shade));
  else if (column.holds_numbers)
    markup += R"( class="number")";
  if (!cell.note.empty())
    markup += fmt::format(R"( title="{}")", escaped(cell.note));
  return markup + ">" + escaped(cell.text) + "</td>";
}

std::string markup_of(const document::table& cells) {
  std::string markup = "<table>\n";
  if (std::ranges::any_of(cells.columns, [](const auto& column) { return !column.title.empty(); })) {
    markup += "<tr>";
    for (const document::table::column& column : cells.columns)
      markup += "<th>" + escaped(column.title) + "</th>";
    markup += "</tr>\n";
  }
  for (const std::vector<document::table::cell>& row : cells.rows) {
    markup += "<tr>";
    for (std::size_t k = 0; k < row.size(); ++k)
      markup += markup_of(row[k], cells.columns.at(k));
    markup += "</tr>\n";
  }
  return markup + "</table>\n";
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
  std::string body;
  for (const document::block& part : shown.body)
    if (part.shown_to != document::audience::user)
      body += std::visit([](const auto& content) { return markup_of(content); }, part.content);
  const std::string title = escaped(shown.headline.empty() ? "tdmacheck " + shown.command : shown.headline);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head>
<body><h1 class="{2}">{0}</h1>
<dl>{3}</dl>
{4}{5}</body></html>
)",
                     title, style, class_of(shown.mood), facts_of(shown), svg_definitions(), body);
}

} // namespace tdmacheck::render
