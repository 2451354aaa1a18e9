#include "study/sweep/shipping_mark.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::sweep {
namespace {

using document::paint;

/// Black around white shows on every cell, also in print.
document::shape diamond(document::point centre, double radius) {
  document::path outline;
  outline.jump_to({.x = centre.x, .y = centre.y - radius})
      .line_to({.x = centre.x + radius, .y = centre.y})
      .line_to({.x = centre.x, .y = centre.y + radius})
      .line_to({.x = centre.x - radius, .y = centre.y})
      .close();
  return {.outline = std::move(outline),
          .drawn_with = {.fill = paint::white, .stroke = paint::black, .width = 2}};
}

} // namespace

shipping_mark::shipping_mark(const grid& points, const map_layout& layout, const settings& in_file)
    : grid_(points), layout_(layout) {
  try {
    read(in_file);
  } catch (
      const input_error& cause) { // The flags replace these values, so the sweep does not depend on them.
    fault_ = cause.what();
    own_.clear();
  }
}

void shipping_mark::read(const settings& in_file) {
  const std::vector<std::string>& columns = grid_.format().scheme().resolved_columns;
  settings shipped = grid_.given();
  grid_.set_constants(shipped, 0);
  for (std::size_t k = 0; k < grid_.axes().size(); ++k) {
    const axis& swept = grid_.axes()[k];
    if (!swept.is_constant())
      shipped.set(swept.at(0));
    if (swept.size() == 1)
      continue;
    const setting* written = in_file.find(swept.key());
    if (swept.is_constant() || written == nullptr || axis(*written, swept.kind()).size() != 1) {
      open_.push_back(swept.key());
      continue;
    }
    const setting value = axis(*written, swept.kind()).at(0);
    shipped.set(value);
    own_.push_back({.axis = k, .written = *written, .text = value.text});
    const auto column = std::ranges::find(columns, swept.key());
    if (swept.kind() == protocol::parameter::quantity::length && column != columns.end())
      own_.back().column = static_cast<std::size_t>(column - columns.begin());
  }
  if (std::ranges::any_of(own_, [](const own_value& each) { return each.column.has_value(); })) {
    notes unused;
    resolved_ = grid_.sample().with(shipped, unused)->as_sweep_point().values;
  }
}

bool shipping_mark::is_at(const row& result) const {
  return !own_.empty() && std::ranges::all_of(own_, [&](const own_value& each) {
    if (each.column)
      return result.config.values.at(*each.column) == resolved_.at(*each.column);
    return grid_.axes()[each.axis].at(grid_.index_on(each.axis, result.point)).text == each.text;
  });
}

void shipping_mark::add(const row& result) {
  if (!is_at(result))
    return;
  cells_.insert(layout_.cell_of(result.point));
  answers_.insert(result.answer);
  if (result.risk)
    risk_.add(*result.risk);
  else
    has_unknown_risk_ = true;
}

std::string shipping_mark::finding() const {
  std::vector<std::string> verdicts;
  verdicts.reserve(answers_.size());
  for (const verdict answer : answers_)
    verdicts.emplace_back(name_of(answer));
  std::string text = "is marked with a diamond";
  if (!open_.empty())
    text += fmt::format(", at every {}, of which the file has no one value", enumerate(open_));
  text += ". It is " + join(verdicts, " or ");
  if (!has_unknown_risk_)
    text += fmt::format(", with a risk of at most {:.3g} a frame", risk_.greatest);
  return text;
}

void shipping_mark::explain(document::result& out, const summary& whole) const {
  constexpr document::audience reviewer = document::audience::reviewer;
  if (!fault_.empty())
    out.add_sentence(fmt::format("The configuration that is to ship is not marked: {}.", fault_), reviewer);
  if (own_.empty())
    return;
  std::vector<std::string> values;
  values.reserve(own_.size());
  for (const own_value& each : own_)
    values.push_back(each.written.key + " " + each.written.text);
  std::string where = "lies outside the grid: it is none of its valid points";
  if (!cells_.empty())
    where = finding();
  else if (whole.pending() != 0 || whole.points != grid_.size())
    where = "is not among the points that this run checked";
  out.add_sentence(
      fmt::format("The configuration that is to ship, with the file's {}, {}.", enumerate(values), where),
      reviewer);
}

void shipping_mark::draw(document::picture& out, std::int64_t panel, bool has_numbers) const {
  using entry = document::legend_entry;
  constexpr double radius = 6;
  constexpr double inset = radius + 4;
  for (const map_layout::cell_id cell : layout_.cells_in(panel)) {
    if (!cells_.contains(cell))
      continue;
    const document::rectangle box = layout_.box_of(cell);
    document::point centre{.x = box.corner.x + box.width / 2, .y = box.corner.y + box.height / 2};
    if (has_numbers)
      centre.x = box.corner.x + inset;
    out.shapes.push_back(diamond(centre, radius));
    out.shapes.back().role = "shipped";
  }
  if (!cells_.empty() && !out.legend.empty())
    out.legend.push_back({.sample = diamond({.x = entry::width / 2, .y = entry::height / 2}, radius),
                          .meaning = "the configuration that is to ship"});
}

} // namespace tdmacheck::sweep
