#include "protocols/gmac/pictures/timeline.hpp"

#include "protocols/gmac/pictures/lanes.hpp"
#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace tdmacheck::gmac {
namespace {

using document::label;
using document::paint;
using document::path;
using document::pen;
using document::rectangle;
using anchor = label::anchor;

constexpr double width = 900;
constexpr double left = 130;
constexpr double right = 860;
constexpr double top = 44;
constexpr double row_height = 46;
constexpr double box_offset = 12;
constexpr double box_height = 20;
constexpr double fold_width = 26;

constexpr paint guard_paint = paint::dotted;
constexpr paint sending_paint = paint::blue;
constexpr paint idle_paint = paint::white;
constexpr paint tail_paint = paint::silver;

/// A stretch of time that is shown, and where it begins in the picture.
struct window {
  duration begin;
  duration end;
  double x = 0;
};

document::shape triangle(document::point tip, std::string role) {
  return {path().jump_to(tip).line_to({tip.x + 4, tip.y + 8}).line_to({tip.x - 4, tip.y + 8}).close(),
          {.fill = paint::black},
          std::move(role)};
}

document::shape cross(document::point centre, std::string role) {
  const auto [x, y] = centre;
  return {
      path().jump_to({x - 5, y - 5}).line_to({x + 5, y + 5}).jump_to({x - 5, y + 5}).line_to({x + 5, y - 5}),
      {.stroke = paint::vermilion, .width = 2.5},
      std::move(role)};
}

class timeline_drawing {
public:
  explicit timeline_drawing(const trace& run)
      : config_(run.config), time_(run.config.time), shown_(lanes_of(run)),
        bottom_(top + row_height * static_cast<double>(shown_.lanes.size())) {}

  void add_to(document::result& out) && {
    choose_windows();
    double y = top;
    for (const lane& each : shown_.lanes) {
      draw_lane(each, y);
      y += row_height;
    }
    draw_folds();
    draw({path().jump_to({right, 22}).line_to({right, bottom_}),
          {.stroke = paint::vermilion, .width = 2.5},
          "failure"});
    draw({label{.text = "✕ violation at time " + time_text(shown_.end, config_),
                .at = {right + 8, 16},
                .aligned = anchor::end,
                .bold = true}});
    add_legend();
    picture_.height = bottom_ + 6;

    std::string caption = "Each box is a slot as that node counts it. Time runs to the right, and the pauses "
                          "between the last messages are folded.";
    if (shown_.lanes.size() < config_.graph().size())
      caption += " The rows are the two nodes of the violation, and those whose faults or messages set their "
                 "clocks.";
    out.add_sentence(caption, document::audience::reviewer);
    out.add(std::move(picture_));
  }

private:
  void draw(document::shape each) { picture_.shapes.push_back(std::move(each)); }

  /// A slot's length around each of the last messages, and around the violation.
  void choose_windows() {
    constexpr std::int64_t most_slots = 12;
    constexpr std::size_t most_windows = 8;
    const auto clamped = [&](wide time) {
      return static_cast<duration>(std::clamp<wide>(time, 0, shown_.end));
    };
    const wide slot_length = wide{time_.k0} * time_.max;
    std::set<duration, std::greater<>> moments{shown_.end};
    for (const lane& each : shown_.lanes) {
      moments.insert(each.sends.begin(), each.sends.end());
      moments.insert(each.misses.begin(), each.misses.end());
      if (each.fails)
        moments.insert(*each.fails);
    }
    wide total = 0;
    for (const duration moment : moments) {
      if (total >= most_slots * slot_length || windows_.size() == most_windows)
        break;
      const wide lead_in = moment == shown_.end ? slot_length : slot_length / 8;
      const window next{.begin = clamped(moment - wide{time_.guard} * time_.max - lead_in),
                        .end = clamped(moment + slot_length)};
      if (windows_.empty() || next.end + slot_length < windows_.back().begin)
        windows_.push_back({.begin = next.end, .end = next.end});
      total += std::max<duration>(windows_.back().begin - next.begin, 0);
      windows_.back().begin = std::min(windows_.back().begin, next.begin);
    }
    std::ranges::reverse(windows_);
    const auto folds = std::ranges::count_if(windows_, [](const window& w) { return w.begin != 0; });
    scale_ = (right - left - static_cast<double>(folds) * fold_width) /
             static_cast<double>(std::max<wide>(total, 1));
    double x = left;
    for (window& w : windows_) {
      w.x = w.begin == 0 ? x : x + fold_width;
      x = x_of(w.end, w);
    }
  }

  [[nodiscard]] double x_of(duration time, const window& w) const {
    return w.x + static_cast<double>(time - w.begin) * scale_;
  }

  [[nodiscard]] slot slot_at(ticks position) const { return position / time_.k0 % time_.frame; }

  [[nodiscard]] paint paint_at(const lane& of, ticks position) const {
    const ticks clk = position % time_.k0;
    if (slot_at(position) >= time_.active)
      return idle_paint;
    if (clk < time_.guard)
      return guard_paint;
    if (clk >= time_.k0 - time_.tail)
      return tail_paint;
    return slot_at(position) == config_.net->tsn[of.node] ? sending_paint : idle_paint;
  }

  /// Visits the box of each longest stretch of the window over which `key` of the position is the same.
  template <class Key, class Visitor>
  void for_each_box(const lane& of, const window& w, double y, const Key& key, const Visitor& visit) const {
    const duration last = std::min(w.end, of.fails.value_or(w.end));
    for (duration begin = w.begin; begin < last;) {
      auto [position, end] = of.stay_at(begin, time_);
      while (end < last && key(of.stay_at(end, time_).position) == key(position))
        end = of.stay_at(end, time_).until;
      const double x = x_of(begin, w);
      visit(key(position), rectangle{{x, y + box_offset}, x_of(std::min(end, last), w) - x, box_height});
      begin = end;
    }
  }

  void draw_window(const lane& of, const window& w, double y) {
    constexpr double least_width_for_number = 28;
    for_each_box(
        of, w, y, [&](ticks position) { return paint_at(of, position); },
        [&](paint fill, const rectangle& box) {
          draw({box, {.fill = fill}});
        });
    for_each_box(
        of, w, y, [&](ticks position) { return slot_at(position); },
        [&](slot number, const rectangle& box) {
          draw({box, {.stroke = paint::charcoal}});
          if (box.width > least_width_for_number)
            draw({label{std::to_string(number), {box.corner.x + box.width / 2, y + 9}, anchor::middle, 10}});
        });
    for (const duration moment : of.resynchronisations)
      if (w.begin <= moment && moment <= w.end)
        draw(triangle({x_of(moment, w), y + 30}, "resynchronisation"));
    for (const duration moment : of.misses)
      if (w.begin <= moment && moment <= w.end)
        draw(cross({x_of(moment, w), y + 36}, "miss"));
  }

  void draw_lane(const lane& of, double y) {
    draw({.outline = label{.text = shortened(config_.graph().names[of.node], 12),
                           .at = {left - 8, y + 19},
                           .aligned = anchor::end,
                           .bold = true},
          .role = "lane"});
    for (const window& w : windows_)
      draw_window(of, w, y);
    if (of.fails)
      draw({label{"fails", {left - 8, y + 32}, anchor::end, 11}});
    if (of.node == shown_.found.sender)
      draw_last_slot(of, y, "sender", sending_paint);
    if (of.node == shown_.found.neighbour)
      draw_last_slot(of, y, "neighbour", paint::hatched);
  }

  void draw_last_slot(const lane& of, double y, const char* role, paint fill) {
    draw({label{role, {left - 8, y + 32}, anchor::end, 11}});
    draw({rectangle{{right + 2, y + box_offset}, 37, box_height}, {.fill = fill, .stroke = paint::charcoal}});
    draw({label{.text = shortened(std::to_string(slot_at(of.stay_at(shown_.end, time_).position)), 4),
                .at = {right + 20, y + 26},
                .aligned = anchor::middle,
                .bold = true,
                .has_halo = true}});
  }

  void draw_folds() {
    duration shown_until = 0;
    for (const window& w : windows_) {
      const duration skipped = w.begin - shown_until;
      shown_until = w.end;
      if (skipped <= 0)
        continue;
      const double x = w.x - fold_width / 2;
      draw({path()
                .jump_to({x - 8, top})
                .line_to({x - 8, bottom_})
                .jump_to({x + 8, top})
                .line_to({x + 8, bottom_}),
            {.stroke = paint::slate, .dash = pen::dashes{2, 3}},
            "fold"});
      draw({label{.text = counted(std::max<std::int64_t>(skipped / time_.k0 / time_.max, 1), "slot"),
                  .at = {x + 4, (top + bottom_) / 2},
                  .aligned = anchor::middle,
                  .size = 11,
                  .reads_upwards = true}});
    }
  }

  void add_legend() {
    using document::legend_entry;
    for (const auto& [fill, meaning] : {std::pair{guard_paint, "guard"},
                                        {sending_paint, "sending"},
                                        {idle_paint, "not sending"},
                                        {tail_paint, "tail"}})
      picture_.legend.push_back({{rectangle{{0, 0}, legend_entry::width, legend_entry::height},
                                  {.fill = fill, .stroke = paint::slate}},
                                 meaning});
    picture_.legend.push_back({triangle({legend_entry::width / 2, 3}, ""), "resynchronises"});
    if (std::ranges::any_of(shown_.lanes, [](const lane& each) { return !each.misses.empty(); }))
      picture_.legend.push_back(
          {cross({legend_entry::width / 2, legend_entry::height / 2}, ""), "misses a message"});
  }

  const configuration& config_;
  const timing& time_;
  violation_lanes shown_;
  double bottom_;
  std::vector<window> windows_;
  /// Pixels for a unit of time.
  double scale_ = 1;
  document::picture picture_{.description = "the timeline of the violation", .width = width};
};

} // namespace

void add_timeline(document::result& out, const trace& run) { timeline_drawing(run).add_to(out); }

} // namespace tdmacheck::gmac
