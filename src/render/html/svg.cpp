#include "render/html/svg.hpp"

#include "render/html/markup.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cmath>

namespace tdmacheck::render {
namespace {

using document::paint;

/// In the order of the enumeration.
constexpr std::array paints{"none",    "#fff",    "#cfd3d8",       "#a0a6ad",      "#555",
                            "#333",    "#000",    "#a9d6f2",       "#0072b2",      "#e69f00",
                            "#d55e00", "#a8467c", "url(#hatched)", "url(#dotted)", "url(#barred)"};
static_assert(paints.size() == static_cast<std::size_t>(paint::barred) + 1);

const char* css(paint chosen) { return paints.at(static_cast<std::size_t>(chosen)); }

std::string coordinates(document::point at) { return fmt::format("{:.2f} {:.2f}", at.x, at.y); }

std::string attributes_of(const document::pen& pen) {
  std::string text = fmt::format(R"( fill="{}")", css(pen.fill));
  if (pen.stroke != paint::none)
    text += fmt::format(R"( stroke="{}" stroke-width="{:.2f}")", css(pen.stroke), pen.width);
  if (pen.dash)
    text += fmt::format(R"( stroke-dasharray="{} {}")", pen.dash->drawn, pen.dash->skipped);
  if (pen.ends_in_arrow)
    text += fmt::format(R"svg( marker-end="url(#arrow-{})")svg", static_cast<int>(pen.stroke));
  return text;
}

/// An element's name, the attributes that place it, and what it holds.
struct element {
  const char* name;
  std::string attributes;
  std::string content{};
};

element element_of(const document::path& line) {
  using form = document::path::segment::form;
  std::string commands;
  for (const document::path::segment& each : line.segments)
    switch (each.kind) {
    case form::jump: commands += "M" + coordinates(each.to); break;
    case form::line: commands += "L" + coordinates(each.to); break;
    case form::curve:
      commands += fmt::format("C{} {} {}", coordinates(each.first_control), coordinates(each.second_control),
                              coordinates(each.to));
      break;
    case form::close: commands += "z"; break;
    }
  return {.name = "path", .attributes = fmt::format(R"( d="{}")", commands)};
}

element element_of(const document::rectangle& box) {
  return {.name = "rect",
          .attributes = fmt::format(R"( x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", box.corner.x,
                                    box.corner.y, box.width, box.height)};
}

element element_of(const document::circle& round) {
  return {.name = "circle",
          .attributes = fmt::format(R"( cx="{:.2f}" cy="{:.2f}" r="{:.1f}")", round.centre.x, round.centre.y,
                                    round.radius)};
}

element element_of(const document::label& words) {
  constexpr std::array anchors{"start", "middle", "end"};
  std::string attributes =
      fmt::format(R"( x="{:.1f}" y="{:.1f}" text-anchor="{}" font-size="{:.1f}")", words.at.x, words.at.y,
                  anchors.at(static_cast<std::size_t>(words.aligned)), words.size);
  if (words.bold)
    attributes += R"( font-weight="700")";
  if (words.width)
    attributes += fmt::format(R"( textLength="{:.1f}" lengthAdjust="spacingAndGlyphs")", *words.width);
  if (words.reads_upwards)
    attributes += fmt::format(R"svg( transform="rotate(-90 {})")svg", coordinates(words.at));
  return {.name = "text", .attributes = attributes, .content = escaped(words.text)};
}

std::string markup_of(const document::shape& drawn) {
  element made = std::visit([](const auto& outline) { return element_of(outline); }, drawn.outline);
  std::string classes = escaped(drawn.role);
  const auto* words = std::get_if<document::label>(&drawn.outline);
  if (words != nullptr && words->has_halo)
    classes += classes.empty() ? "halo" : " halo";
  if (drawn.pinned_at) {
    classes += classes.empty() ? "pinned" : " pinned";
    made.attributes +=
        fmt::format(R"( style="transform-origin:{:.2f}px {:.2f}px")", drawn.pinned_at->x, drawn.pinned_at->y);
  }
  if (!classes.empty())
    made.attributes += fmt::format(R"( class="{}")", classes);
  // A label without a fill of its own is black, and lets the pointer through to what it stands on.
  if (words == nullptr || drawn.drawn_with.fill != paint::none)
    made.attributes += attributes_of(drawn.drawn_with);
  if (words != nullptr && drawn.note.empty())
    made.attributes += R"( pointer-events="none")";
  if (!drawn.note.empty())
    made.content += "<title>" + escaped(drawn.note) + "</title>";
  if (made.content.empty())
    return fmt::format("<{}{}/>\n", made.name, made.attributes);
  return fmt::format("<{0}{1}>{2}</{0}>\n", made.name, made.attributes, made.content);
}

/// As explore.js reads it.
std::string json_of(const document::graph& shown) {
  using nlohmann::json;
  const auto rounded = [](double coordinate) { return std::round(100 * coordinate) / 100; };
  json data{{"nodes", json::array()}, {"links", json::array()}, {"selections", json::array()}};
  for (const auto& [name, label, note, at] : shown.nodes)
    data["nodes"].push_back({name, label, note, rounded(at.x), rounded(at.y)});
  for (const auto& [between, note] : shown.links)
    data["links"].push_back({between.first, between.second, note});
  for (const auto& [title, links] : shown.selections)
    data["selections"].push_back(json::array({title, links}));
  return data.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string markup_of(const std::vector<document::legend_entry>& legend) {
  if (legend.empty())
    return "";
  std::string text = "<p>";
  for (const document::legend_entry& entry : legend)
    text += fmt::format(
        R"(<span class="legend"><svg width="{}" height="{}" aria-hidden="true">{}</svg> {}</span>)",
        document::legend_entry::width, document::legend_entry::height, markup_of(entry.sample),
        escaped(entry.meaning));
  return text + "</p>\n";
}

} // namespace

std::string svg_definitions() {
  std::string text = fmt::format(
      R"svg(<svg width="0" height="0" aria-hidden="true" style="position:absolute"><defs>
<pattern id="hatched" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="6" height="6" fill="#f6c9a8"/><rect width="2" height="6" fill="{}"/></pattern>
<pattern id="dotted" width="6" height="6" patternUnits="userSpaceOnUse"><rect width="6" height="6" fill="#e4e6e9"/><circle cx="3" cy="3" r="1.2" fill="{}"/></pattern>
<pattern id="barred" width="6" height="6" patternUnits="userSpaceOnUse"><rect width="6" height="6" fill="{}"/><rect width="6" height="2" fill="{}"/></pattern>
)svg",
      css(paint::vermilion), css(paint::slate), css(paint::sky), css(paint::orange));
  for (auto colour = static_cast<int>(paint::grey); colour <= static_cast<int>(paint::purple); ++colour)
    text += fmt::format(
        R"(<marker id="arrow-{}" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="4" markerHeight="4" orient="auto"><path d="M0 0L6 3L0 6z" fill="{}"/></marker>)",
        colour, css(static_cast<paint>(colour)));
  return text + "</defs></svg>\n";
}

std::string as_svg(const document::picture& drawn) {
  std::string text = "<figure";
  if (drawn.explorable)
    text += fmt::format(R"( data-graph="{}")", escaped(json_of(*drawn.explorable)));
  text += fmt::format(
      R"(><svg class="picture" viewBox="0 0 {:.0f} {:.0f}" role="img" aria-label="{}"><g class="view">)",
      drawn.width, drawn.height, escaped(drawn.description));
  for (const document::shape& each : drawn.shapes)
    text += markup_of(each);
  return text + "</g></svg>\n" + markup_of(drawn.legend) + "</figure>\n";
}

} // namespace tdmacheck::render
