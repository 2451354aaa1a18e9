#include "analysis/grid.hpp"

#include "protocols/gmac/runs/trace_file.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::analysis {

axis::axis(setting written) : written_(std::move(written)) {
  for (const std::string& item : split(written_.text, ","))
    add(item);
  if (runs_.empty())
    written_.refuse("expected a number, a range such as 2..6 or 10..100:5, or a list such as 2,4,8");
}

void axis::add(const std::string& item) {
  const std::size_t dots = item.find("..");
  const std::size_t colon = item.find(':');
  const bool is_time = seconds_of({key(), item.substr(0, dots)}).has_value();
  const auto number = [&](std::string_view part) {
    const setting value{key(), std::string(trim(part))};
    const std::optional<decimal> read = is_time ? seconds_of(value) : parse_decimal(value.text);
    if (!read)
      written_.refuse("'{}' is not a {} of at most 18 digits; write a range as 2..6 or 10..100:5", value.text,
                      is_time ? "time" : "number");
    if (read->places != 0 && !is_time && key() != "min" && key() != "max" && key() != "ppm")
      written_.refuse("{} must be a whole number", key());
    return *read;
  };
  const bool is_range = dots != std::string::npos;
  const decimal first = number(item.substr(0, dots));
  const decimal last = is_range ? number(item.substr(dots + 2, colon - dots - 2)) : first;
  const decimal step =
      is_range && colon != std::string::npos ? number(item.substr(colon + 1)) : decimal{1, 0};
  if (is_range && colon == std::string::npos && (is_time || first.places != 0 || last.places != 0))
    written_.refuse("a range of fractions or times needs a step, as in 0.5..2:0.25");
  const int places = std::max({first.places, last.places, step.places});
  const wide from = first.in_places(places);
  const wide to = last.in_places(places);
  if (step.digits <= 0 || to < from)
    written_.refuse("a range must rise, by a step above 0");
  const wide count = (to - from) / step.in_places(places) + 1;
  if (std::max({-from, to, step.in_places(places)}) > power_of_ten(18) || size_ + count > grid::max_points)
    written_.refuse("the range is too large: the limits are 18 digits and {} points",
                    with_thousands(grid::max_points));
  runs_.push_back({{static_cast<std::int64_t>(from), places},
                   static_cast<std::int64_t>(step.in_places(places)),
                   static_cast<std::int64_t>(count),
                   is_time ? "s" : "",
                   size_});
  size_ += runs_.back().count;
}

setting axis::at(std::int64_t k) const {
  const auto r = std::ranges::upper_bound(runs_, k, {}, &run::before) - 1;
  k -= r->before;
  return {key(), decimal{r->first.digits + k * r->step, r->first.places}.text() + r->unit, written_.origin};
}

std::string axis::canonical() const {
  constexpr std::int64_t most_spelled_out = 10'000;
  std::string text = key() + "=";
  for (std::int64_t k = 0; size_ <= most_spelled_out && k < size_; ++k)
    text += at(k).text + ",";
  for (const run& r : size_ > most_spelled_out ? std::span(runs_) : std::span<const run>())
    text +=
        fmt::format("{}+{}*{}{},", r.first.text(), r.count, decimal{r.step, r.first.places}.text(), r.unit);
  return text;
}

grid::grid(settings given, notes& remarks) : given_(std::move(given)) {
  // What is wrong whatever the values are must be an error, not a grid of skipped points.
  settings placeholders = given_;
  for (const char* key : {"nodes", "frame", "active", "k0", "guard", "tail", "min", "max", "ppm"})
    if (const setting* written = given_.find(key)) {
      const axis& added = axes_.emplace_back(*written);
      if (wide{size_} * added.size() > max_points)
        throw input_error("the grid has more than the limit of {} points", with_thousands(max_points));
      size_ *= added.size();
      if (seconds_of(added.at(0)) && given_.find("clock") == nullptr && added.key() != "min" &&
          added.key() != "max")
        written->refuse("a time needs the tick rate, as in --clock 32768Hz");
      placeholders.set({key, "2", written->origin});
    }
  for (point_id stride = size_; const axis& a : axes_)
    strides_.push_back(stride /= a.size());

  const std::int64_t counts =
      given_.find("nodes") != nullptr ? std::min<std::int64_t>(axes_[0].size(), 100) : 1;
  for (std::int64_t k = 0; !layout_; ++k)
    try {
      if (given_.find("nodes") != nullptr)
        placeholders.set(axes_[0].at(k));
      layout_ = gmac::resolve_layout(placeholders, remarks);
    } catch (const input_error&) {
      if (k + 1 == counts)
        throw;
    }
  gmac::resolve_timing(placeholders, layout_, remarks);
}

std::string grid::identity() const {
  nlohmann::ordered_json network = gmac::to_json({layout_, {}});
  if (!layout_->graph.built_in)
    network.erase("topology"); // A file may be elsewhere on another machine.
  std::string text = network.dump() + (given_.find("tsn") != nullptr ? "tsn" : "");
  if (const setting* clock = given_.find("clock"))
    text += frequency_of(*clock).text();
  for (const axis& a : axes_)
    text += "\n" + a.canonical();
  return text;
}

grid::cursor::cursor(const grid& points)
    : grid_(&points), given_(points.given_), indices_(points.axes_.size(), -1), layout_(points.layout_) {}

std::optional<gmac::configuration> grid::cursor::at(point_id point) try {
  for (std::size_t k = 0; k < indices_.size(); ++k)
    if (const std::int64_t index = grid_->index_on(k, point); std::exchange(indices_[k], index) != index)
      given_.set(grid_->axes_[k].at(index));
  notes remarks;
  if (const setting* nodes = given_.find("nodes");
      nodes != nullptr && nodes->number().digits != layout_->graph.size())
    layout_ = gmac::resolve_layout(given_, remarks);
  gmac::configuration config = gmac::resolve_timing(given_, layout_, remarks);
  if (roundings.size() < 1000)
    roundings.insert(remarks.begin(), remarks.end());
  if (std::optional<std::string> rule = gmac::broken_rule(config.time, *layout_)) {
    why_invalid = std::move(*rule);
    return std::nullopt;
  }
  return config;
} catch (const input_error& error) {
  why_invalid = error.what();
  return std::nullopt;
}

} // namespace tdmacheck::analysis
