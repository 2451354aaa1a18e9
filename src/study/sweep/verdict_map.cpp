#include "study/sweep/verdict_map.hpp"

#include <algorithm>

namespace tdmacheck::sweep {
namespace {

using document::paint;
using cell_id = map_layout::cell_id;

constexpr double boundary_width = 3;

document::pen boundary_pen(std::size_t constraint) {
  using dashes = document::pen::dashes;
  constexpr std::array pens{
      document::pen{.stroke = paint::black, .width = boundary_width},
      document::pen{.stroke = paint::blue, .width = boundary_width, .dash = dashes{.drawn = 8, .skipped = 3}},
      document::pen{
          .stroke = paint::purple, .width = boundary_width, .dash = dashes{.drawn = 3, .skipped = 3}}};
  return pens.at(constraint % pens.size());
}

constexpr document::pen contradiction_pen{.stroke = paint::black, .width = 2};

} // namespace

paint verdict_map::cell::fill() const {
  if (unknown)
    return paint::dotted;
  if (safe && unsafe)
    return paint::barred;
  if (unsafe)
    return paint::hatched;
  return safe ? paint::sky : paint::white;
}

verdict_map::verdict_map(const row_format& format, const map_layout& layout)
    : format_(format), layout_(layout), cells_(layout.cells()), boundaries_(format.tested()) {
  if (boundaries_.empty())
    boundaries_ = format.constraints().names;
  if (boundaries_.size() > most_boundaries)
    boundaries_ = {"all the constraints"};
}

void verdict_map::add(const row& result) {
  cell& here = cells_[layout_.cell_of(result.point)];
  here.safe |= result.answer == verdict::safe;
  here.unsafe |= result.answer == verdict::unsafe;
  has_errors_ |= result.error.has_value();
  here.unknown |= result.answer == verdict::unknown;
  if (!result.meets.empty()) {
    for (std::size_t k = 0; k < result.meets.size(); ++k)
      if (!result.meets[k])
        here.failing.set(std::min(k, boundaries_.size() - 1));
    const bool all_hold = std::ranges::find(result.meets, false) == result.meets.end();
    here.contradicts |= all_hold && result.answer == verdict::unsafe;
    return;
  }
  if (!format_.is_constrained(result))
    boundaries_.clear();
  for (std::size_t k = 0; k < boundaries_.size(); ++k)
    if (!result.holds(k))
      here.failing.set(k);
}

void verdict_map::draw_boundary(document::picture& out, std::int64_t panel, std::size_t constraint) const {
  // Side by side, so that boundaries which coincide all show.
  const double shift =
      boundary_width * (static_cast<double>(constraint) - static_cast<double>(boundaries_.size() - 1) / 2);
  const auto fails = [&](cell_id id) { return cells_[id].failing[constraint]; };
  const auto holds = [&](std::optional<cell_id> id) { return id && !cells_[*id].is_empty() && !fails(*id); };
  document::path line = layout_.edges(panel, fails, holds, shift);
  if (!line.segments.empty())
    out.shapes.push_back(
        {.outline = std::move(line), .drawn_with = boundary_pen(constraint), .role = "boundary"});
}

void verdict_map::mark_contradictions(document::picture& out, std::int64_t panel) const {
  document::path crosses;
  for (const cell_id id : layout_.cells_in(panel)) {
    if (!cells_[id].contradicts)
      continue;
    const auto [corner, width, height] = layout_.box_of(id);
    crosses.jump_to(corner).line_to({.x = corner.x + width, .y = corner.y + height});
    crosses.jump_to({.x = corner.x + width, .y = corner.y}).line_to({.x = corner.x, .y = corner.y + height});
  }
  if (!crosses.segments.empty())
    out.shapes.push_back(
        {.outline = std::move(crosses), .drawn_with = contradiction_pen, .role = "contradiction"});
}

std::vector<document::legend_entry> verdict_map::legend() const {
  std::vector<document::legend_entry> entries;
  const auto explain = [&](const cell& sample, std::string_view meaning) {
    entries.push_back(cell_entry(sample.fill(), std::string(meaning)));
  };
  explain({.safe = true}, format_.word_for(verdict::safe));
  explain({.unsafe = true}, format_.word_for(verdict::unsafe));
  explain({.unknown = true}, has_errors_ ? "unknown, or an error" : "unknown");
  if (layout_.has_shared_cells())
    explain({.safe = true, .unsafe = true}, "both");
  explain({}, "invalid, or not checked");
  for (std::size_t k = 0; k < boundaries_.size(); ++k)
    entries.push_back(line_entry(boundary_pen(k), "boundary of " + boundaries_[k]));
  if (std::ranges::any_of(cells_, &cell::contradicts))
    entries.push_back(line_entry(contradiction_pen, "crossed out: a contradiction of the constraints"));
  return entries;
}

void verdict_map::show(document::result& out, const shipping_mark& mark) const {
  if (layout_.has_shared_cells()) {
    std::string text = fmt::format("A cell stands for several points. It is {} or {} only if all of them are",
                                   format_.word_for(verdict::safe), format_.word_for(verdict::unsafe));
    if (!boundaries_.empty())
      text += ", and a constraint holds in it only if it holds at all of them";
    out.add_sentence(text + ".", document::audience::reviewer);
  }
  for (std::int64_t panel = 0; panel < layout_.panels(); ++panel) {
    document::picture drawn =
        layout_.draw(panel, "the map of verdicts", [&](cell_id id) { return cells_[id].fill(); });
    for (std::size_t k = 0; k < boundaries_.size(); ++k)
      draw_boundary(drawn, panel, k);
    mark_contradictions(drawn, panel);
    if (panel == 0)
      drawn.legend = legend();
    mark.draw(drawn, panel, false);
    out.add(std::move(drawn));
  }
}

} // namespace tdmacheck::sweep
