#include "study/sweep/grid.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::sweep {

using quantity = protocol::parameter::quantity;

grid::grid(const protocol::definition& swept, settings given, notes& remarks)
    : given_(std::move(given)), format_(swept),
      constraints_(protocol::constraint_set::asked_for(swept, given_)) {
  for (const protocol::parameter& each : swept.parameters()) {
    const setting* written = given_.find(each.flag.name);
    if (written == nullptr || each.swept_as == quantity::none)
      continue;
    if (std::ranges::count(each.choices, lower_case(written->text)) != 0) // A word in the place of a number.
      continue;
    add_parameter(*written, each.swept_as);
    format_.add_if_optional(each.flag.name);
  }
  if (given_.find("set") != nullptr)
    add_constants(swept.model());
  point_id stride = size_;
  for (const axis& each : axes_) {
    stride /= each.size();
    strides_.push_back(stride);
  }
  resolve_sample(swept, remarks);
  if (sample_->has_risk())
    format_.add_risk();
  for (const std::string& name : constraints_.names())
    format_.add_tested(name);
}

void grid::add_axis(axis added) {
  if (wide{size_} * added.size() > max_points)
    throw input_error("the grid has more than the limit of {} points", with_thousands(max_points));
  size_ *= added.size();
  axes_.push_back(std::move(added));
}

void grid::add_constants(const protocol::model_file& model) {
  for (const protocol::assignment& each : assignments_of(given_, model)) {
    if (each.is_aggregate) {
      aggregates_.push_back(each.name + "=" + join(split(each.values, ","), ","));
    } else {
      add_axis(axis(each));
      format_.add_constant(each.name);
    }
  }
}

void grid::set_constants(settings& given, point_id point) const {
  const setting* written = given_.find("set");
  if (written == nullptr)
    return;
  std::vector<std::string> assignments = aggregates_;
  for (std::size_t k = 0; k < axes_.size(); ++k)
    if (axes_[k].is_constant())
      assignments.push_back(axes_[k].key() + "=" + axes_[k].at(index_on(k, point)).text);
  given.set({.key = written->key, .text = join(assignments, "\n"), .origin = written->origin});
}

void grid::add_parameter(const setting& written, quantity kind) {
  add_axis(axis(written, kind));
  const std::string& tick_rate = format_.scheme().tick_rate;
  if (seconds_of(axes_.back().at(0)) && kind != quantity::period && !tick_rate.empty() &&
      given_.find(tick_rate) == nullptr)
    written.refuse("a time needs the tick rate, as in --{} 32768Hz", tick_rate);
}

/// What is wrong whatever the values are must be an error, not a grid of skipped points. So the settings are
/// read once with harmless numbers. No node count is harmless to every network, and no value is known to be
/// harmless for an optional number without a default, so those of the grid are tried.
void grid::resolve_sample(const protocol::definition& swept, notes& remarks) {
  constexpr std::int64_t most_tried = 100;
  const axis* nodes = axis_of_nodes();
  const std::vector<std::string> with_defaults = format_.columns_with_defaults();
  settings harmless = given_;
  std::vector<const axis*> tried;
  std::int64_t tries = 1;
  set_constants(harmless, 0);
  for (const axis& each : axes_) {
    if (each.is_constant())
      continue;
    if (std::ranges::count(with_defaults, each.key()) != 0) {
      harmless.erase(each.key());
    } else if (each.kind() == quantity::probability) { // Its axis has checked the values.
      harmless.set(each.at(0));
    } else if (std::ranges::count(format_.optional_columns(), each.key()) != 0) {
      tried.push_back(&each);
      tries = std::clamp(each.size(), tries, most_tried);
    } else {
      harmless.set({.key = each.key(), .text = "2", .origin = each.written().origin});
    }
  }

  std::int64_t networks_failed = 0;
  std::int64_t values_failed = 0;
  while (!sample_) {
    if (nodes != nullptr)
      harmless.set(nodes->at(networks_failed));
    for (const axis* each : tried)
      harmless.set(each->at(values_failed * each->size() / tries));
    try {
      notes made;
      sample_ = swept.resolve(harmless, made);
      remarks.insert(remarks.end(), made.begin(), made.end());
    } catch (const protocol::network_error&) {
      if (nodes == nullptr || ++networks_failed == std::min(nodes->size(), most_tried))
        throw;
    } catch (const input_error&) {
      if (++values_failed == tries)
        throw;
    }
  }
}

const axis* grid::axis_of(std::string_view parameter) const {
  for (const axis& each : axes_)
    if (each.key() == parameter && !each.is_constant())
      return &each;
  return nullptr;
}

const axis* grid::axis_of_nodes() const {
  if (format_.has_queries())
    return nullptr;
  return axis_of(format_.nodes_column());
}

std::string grid::identity() const {
  std::string text = sample_->grid_identity(given_);
  for (const axis& each : axes_)
    text += "\n" + each.canonical();
  for (const std::string& assignment : aggregates_)
    text += "\nset " + assignment;
  if (!constraints_.identity().empty())
    text += "\n" + constraints_.identity();
  return text;
}

grid::cursor::cursor(const grid& points)
    : grid_(&points), given_(points.given_), indices_(points.axes_.size(), -1), latest_(points.sample_) {}

protocol::configuration_ref grid::cursor::move_to(point_id point) {
  assert(0 <= point && point < grid_->size());
  point_ = point;
  for (std::size_t k = 0; k < indices_.size(); ++k) {
    const std::int64_t index = grid_->index_on(k, point);
    if (index != indices_[k] && !grid_->axes_[k].is_constant())
      given_.set(grid_->axes_[k].at(index));
    indices_[k] = index;
  }
  grid_->set_constants(given_, point);
  notes remarks;
  try {
    latest_ = latest_->with(given_, remarks);
  } catch (const input_error& error) {
    why_invalid = error.what();
    return nullptr;
  }
  if (roundings.size() < most_roundings)
    roundings.insert(remarks.begin(), remarks.end());
  if (std::optional<std::string> rule = latest_->broken_rule()) {
    why_invalid = std::move(*rule);
    return nullptr;
  }
  return latest_;
}

row grid::cursor::undecided_row() const {
  assert(!latest_->broken_rule());
  row made{.point = point_, .config = latest_->as_sweep_point()};
  for (const std::string& name : grid_->format_.scheme().given_columns) {
    const setting* value = given_.find(name);
    made.given.push_back(value != nullptr ? value->text : "");
  }
  for (const std::string& name : grid_->format_.optional_columns())
    made.optional.push_back(given_.required(name).text);
  for (std::size_t k = 0; k < indices_.size(); ++k)
    if (const axis& each = grid_->axes_[k]; each.is_constant())
      made.constants.push_back(protocol::constant_value(each.at(indices_[k]).text).value());
  if (!grid_->format_.constraints().exist())
    made.config.slack.clear();
  if (grid_->constraints_.empty())
    return made;
  try {
    for (const protocol::constraint_value& each : grid_->constraints_.evaluate(latest_->constants()))
      made.meets.push_back(each.holds);
  } catch (const input_error& cause) {
    throw input_error("at {}, {}", grid_->format_.flags_of(made), cause.what());
  }
  return made;
}

} // namespace tdmacheck::sweep
