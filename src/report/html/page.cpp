#include "report/html/page.hpp"

#include "support/digest.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace tdmacheck::report::html {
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
pre { font-size: 12.5px; white-space: pre-wrap; background: #f6f7f8; padding: .8em; }
table { border-collapse: collapse; } th, td { border: 1px solid #ccd; padding: .15em .7em; text-align: left; }
td.proved { background: #e8f3fa; } td.refuted { background: #f6c9a8; font-weight: 700; } td.open { background: #ddd; font-style: italic; }
svg.picture { display: block; width: 100%; height: auto; break-inside: avoid; font-size: 12px; }
.legend { display: inline-block; margin: 0 1.2em .2em 0; font-size: 13px; } .legend svg { vertical-align: middle; }
.halo { paint-order: stroke; stroke: #fff; stroke-width: 3px; stroke-linejoin: round; }
)";

/// Fills and arrowheads that any picture of the page may use.
std::string definitions() {
  std::string text = fmt::format(
      R"svg(<svg width="0" height="0" aria-hidden="true" style="position:absolute"><defs>
<pattern id="hatched" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="6" height="6" fill="#f6c9a8"/><rect width="2" height="6" fill="{}"/></pattern>
<pattern id="dotted" width="6" height="6" patternUnits="userSpaceOnUse"><rect width="6" height="6" fill="#e4e6e9"/><circle cx="3" cy="3" r="1.2" fill="#555"/></pattern>
<pattern id="barred" width="6" height="6" patternUnits="userSpaceOnUse"><rect width="6" height="6" fill="{}"/><rect width="6" height="2" fill="{}"/></pattern>)svg",
      vermilion, sky, orange);
  for (const auto& [id, colour] :
       {std::pair<const char*, std::string_view>{"sender", "#000"}, {"listener", purple}})
    text += fmt::format(
        R"(<marker id="{}" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="4" markerHeight="4" orient="auto"><path d="M0 0L6 3L0 6z" fill="{}"/></marker>)",
        id, colour);
  return text + "</defs></svg>\n";
}

} // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text)
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos)
      result += fmt::format("&#{};", int{letter});
    else
      result += letter;
  return result;
}

std::string paragraph(std::string_view text) { return "<p>" + escaped(text) + "</p>\n"; }
std::string preformatted(std::string_view text) { return "<pre>" + escaped(text) + "</pre>\n"; }
std::string section(std::string_view title, std::string_view markup) {
  return fmt::format("<h2>{}</h2>\n{}", escaped(title), markup);
}

std::string table(std::span<const std::vector<std::string>> rows_below_header) {
  std::string text = "<table>\n";
  for (const std::vector<std::string>& row : rows_below_header) {
    text += "<tr>";
    for (const std::string& cell : row)
      text += fmt::format("<{0}>{1}</{0}>", &row == rows_below_header.data() ? "th" : "td", escaped(cell));
    text += "</tr>\n";
  }
  return text + "</table>\n";
}

std::string svg(double width, double height, std::string_view description, std::string_view markup) {
  return fmt::format(
      "<svg class=\"picture\" viewBox=\"0 0 {:.0f} {:.0f}\" role=\"img\" aria-label=\"{}\">\n{}</svg>\n",
      width, height, escaped(description), markup);
}

std::string legend_entry(std::string_view sample, std::string_view meaning) {
  return fmt::format(
      "<span class=\"legend\"><svg width=\"36\" height=\"14\" aria-hidden=\"true\">{}</svg> {}</span>\n",
      sample, escaped(meaning));
}

std::string text_of(const page& content) {
  std::string facts;
  const auto add = [&](std::string_view name, std::string_view value) {
    facts += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escaped(name), escaped(value));
  };
  add("Assumes", join(content.assumptions, "; "));
  for (const auto& [name, value] : content.configuration)
    add(name, value);
  for (const std::string& remark : content.remarks)
    add("Note", remark);
  add("Made by", fmt::format("tdmacheck {} {}", version(), content.command));
  add("Hash of the inputs", digest(content.inputs));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head>
<body><h1 class="{2}">{0}</h1>
<dl>{3}</dl>
{4}{5}</body></html>
)",
                     escaped(content.headline), style, name_of(content.tone), facts, definitions(),
                     content.body);
}

} // namespace tdmacheck::report::html
