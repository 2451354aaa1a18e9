#include "report/html/timeline.hpp"

#include "report/html/page.hpp"
#include "report/violation.hpp"
#include "support/text.hpp"
#include "tdma/replay.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace tdmacheck::report::html {
namespace {

using tdma::duration;
using tdma::node_id;

constexpr std::size_t most_rows = 10;
constexpr double left = 130;
constexpr double right = 860;
constexpr double top = 44;
constexpr double row_height = 46;
constexpr double fold_width = 26;

/// A node's position is slot * k0 + clk, with the slots counted on across frames.
struct lane {
  /// Ticks `period` apart, each of which adds one to the position.
  struct run {
    duration first;
    duration period;
    tdma::ticks count;
    std::int64_t position;
  };
  node_id node;
  std::vector<run> runs{{0, 1, 1, 0}};
  std::vector<duration> sends{};
  std::vector<duration> resynchronisations{};
  bool heard = false;
};

struct window {
  duration begin;
  duration end;
  double x = 0;
};

/// The two nodes of the violation and, going back, those whose messages last set their clocks.
std::set<node_id> nodes_to_show(const std::deque<node_id>& senders, const tdma::topology& graph,
                                tdma::violation found) {
  std::set<node_id> shown{found.sender, found.neighbour};
  std::set<node_id> seeking = shown;
  for (node_id k = 0; graph.size() <= most_rows && k < graph.size(); ++k)
    shown.insert(k);
  bool past_the_last = false;
  for (auto s = senders.rbegin(); s != senders.rend() && shown.size() < most_rows; ++s) {
    if (*s == found.sender && !std::exchange(past_the_last, true))
      continue;
    if (std::erase_if(seeking, [&](node_id k) {
          return k == *s || std::ranges::binary_search(graph.neighbours[k], *s);
        }) != 0) {
      shown.insert(*s);
      seeking.insert(*s);
    }
  }
  return shown;
}

class timeline_drawing {
public:
  explicit timeline_drawing(const tdma::trace& run) : config_(run.config), time_(run.config.time) {
    // Each row goes back by at most a frame, in which each node sends once.
    std::deque<node_id> senders;
    const tdma::replay_result last = tdma::replay(run, [&](const tdma::trace::step& s, auto) {
      if (s.is_send())
        senders.push_back(s.node);
      if (senders.size() > most_rows * config_.graph().size())
        senders.pop_front();
    });
    found_ = last.found.value();
    end_ = last.end;
    for (const node_id node : nodes_to_show(senders, config_.graph(), found_))
      lanes_.push_back({node});
    tdma::replay(run, [&](const tdma::trace::step& s, std::span<const tdma::node_state> nodes) {
      for (lane& l : lanes_) {
        const tdma::node_state& now = nodes[l.node];
        if (s.node == l.node && s.is_send()) {
          l.sends.push_back(s.time);
        } else if (s.node == l.node) {
          l.runs.push_back({s.time - (s.count - 1) * s.period, s.period, s.count,
                            now.slots * time_.k0 + now.clk - (s.count - 1)});
          if (l.heard)
            l.resynchronisations.push_back(l.runs.back().first);
        }
        l.heard = now.heard;
      }
    });
    choose_windows();
  }

  [[nodiscard]] std::string markup() const {
    const double bottom = top + row_height * static_cast<double>(lanes_.size());
    std::string picture;
    for (std::size_t k = 0; k < lanes_.size(); ++k)
      picture += draw(lanes_[k], top + row_height * static_cast<double>(k));
    for (duration previous = 0; const window& w : windows_)
      if (const duration skipped = w.begin - std::exchange(previous, w.end); skipped > 0)
        picture += fmt::format(
            R"svg(<g class="fold" transform="translate({:.1f} {})"><path d="M-8 0V{}M8 0V{}" stroke="#555" stroke-dasharray="2 3"/><text transform="translate(4 {}) rotate(-90)" text-anchor="middle" font-size="11">{}</text></g>)svg",
            w.x - fold_width / 2, top, bottom - top, bottom - top, (bottom - top) / 2,
            counted(std::max<std::int64_t>(skipped / time_.k0 / time_.max, 1), "slot"));
    picture += fmt::format(
        R"(<path class="failure" d="M{0} 22V{1}" stroke="{2}" stroke-width="2.5"/><text x="{3}" y="16" text-anchor="end" font-weight="700">✕ violation at time {4}</text>)",
        right, bottom, vermilion, right + 8, time_text(end_, config_));
    const auto box = [](std::string_view fill) {
      return fmt::format(R"(<rect width="36" height="14" fill="{}" stroke="#555"/>)", fill);
    };
    const bool all = lanes_.size() == config_.graph().size();
    return paragraph(fmt::format("Each box is a slot as that node counts it. Time runs to the right, and "
                                 "the pauses between the last messages are folded.{}",
                                 all ? ""
                                     : " The rows are the two nodes of the violation and those whose "
                                       "messages set their clocks.")) +
           svg(900, bottom + 6, "the timeline of the violation", picture) + "<p>" +
           legend_entry(box("url(#dotted)"), "guard") + legend_entry(box(blue), "sending") +
           legend_entry(box("#fff"), "not sending") + legend_entry(box("#cfd3d8"), "tail") +
           legend_entry(R"(<path d="M18 3l5 9h-10z"/>)", "resynchronises") + "</p>\n";
  }

private:
  /// A slot's length around each of the last messages, and around the violation.
  void choose_windows() {
    constexpr std::int64_t most_slots = 12;
    const auto clamped = [&](wide time) { return static_cast<duration>(std::clamp<wide>(time, 0, end_)); };
    const wide slot = wide{time_.k0} * time_.max;
    std::set<duration, std::greater<>> moments{end_};
    for (const lane& l : lanes_)
      moments.insert(l.sends.begin(), l.sends.end());
    wide total = 0;
    for (const duration moment : moments) {
      const window next{clamped(moment - wide{time_.guard} * time_.max - (moment == end_ ? slot : slot / 8)),
                        clamped(moment + slot)};
      if (total >= most_slots * slot || windows_.size() == 8)
        break;
      if (windows_.empty() || next.end + slot < windows_.back().begin)
        windows_.push_back({next.end, next.end});
      total += std::max<duration>(windows_.back().begin - next.begin, 0);
      windows_.back().begin = std::min(windows_.back().begin, next.begin);
    }
    std::ranges::reverse(windows_);
    const double folds = static_cast<double>(windows_.size()) - (windows_[0].begin == 0 ? 1 : 0);
    scale_ = (right - left - folds * fold_width) / static_cast<double>(std::max<wide>(total, 1));
    for (double x = left; window & w : windows_) {
      w.x = x + (w.begin == 0 ? 0 : fold_width);
      x = x_of(w.end, w);
    }
  }

  [[nodiscard]] double x_of(duration time, const window& w) const {
    return w.x + static_cast<double>(time - w.begin) * scale_;
  }

  /// The position at `now`, and when it may next leave its part of the slot.
  [[nodiscard]] std::pair<std::int64_t, duration> stretch_at(const lane& l, duration now) const {
    const auto next = std::ranges::upper_bound(l.runs, now, {}, &lane::run::first);
    const lane::run& r = *std::prev(next);
    const std::int64_t done = std::min((now - r.first) / r.period, r.count - 1);
    const tdma::ticks clk = (r.position + done) % time_.k0;
    const std::int64_t until = done - clk +
                               (clk < time_.guard             ? time_.guard
                                : clk < time_.k0 - time_.tail ? time_.k0 - time_.tail
                                                              : time_.k0);
    return {r.position + done, until < r.count        ? r.first + until * r.period
                               : next == l.runs.end() ? INT64_MAX
                                                      : next->first};
  }

  [[nodiscard]] std::string_view fill_at(const lane& l, std::int64_t position) const {
    const tdma::ticks clk = position % time_.k0;
    const tdma::slot slot = position / time_.k0 % time_.frame;
    return slot >= time_.active               ? "#fff"
           : clk < time_.guard                ? "url(#dotted)"
           : clk >= time_.k0 - time_.tail     ? "#cfd3d8"
           : slot == config_.net->tsn[l.node] ? blue
                                              : "#fff";
  }

  /// Calls `draw` with the ends of each longest stretch of the window over which `key` of the position is the
  /// same.
  template <class Key, class Draw>
  void for_each_stretch(const lane& l, const window& w, const Key& key, const Draw& draw) const {
    for (duration begin = w.begin; begin < w.end;) {
      auto [position, end] = stretch_at(l, begin);
      while (end < w.end && key(stretch_at(l, end).first) == key(position))
        end = stretch_at(l, end).second;
      draw(key(position), x_of(begin, w), x_of(std::min(end, w.end), w));
      begin = end;
    }
  }

  [[nodiscard]] std::string draw(const lane& l, double y) const {
    const char* role = l.node == found_.sender ? "sender" : l.node == found_.neighbour ? "neighbour" : "";
    std::string text = fmt::format(
        R"(<g class="lane"><text x="{0}" y="{1}" text-anchor="end" font-weight="600">{2}</text><text x="{0}" y="{3}" text-anchor="end" font-size="11">{4}</text>)",
        left - 8, y + 19, label(config_.graph().names[l.node], 12), y + 32, role);
    for (const window& w : windows_) {
      for_each_stretch(
          l, w, [&](std::int64_t position) { return fill_at(l, position); },
          [&](std::string_view fill, double from, double to) {
            text += fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="20" fill="{}"/>)", from,
                                y + 12, to - from, fill);
          });
      for_each_stretch(
          l, w, [&](std::int64_t position) { return position / time_.k0 % time_.frame; },
          [&](tdma::slot slot, double from, double to) {
            text += fmt::format(
                R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="20" fill="none" stroke="#333"/>)", from,
                y + 12, to - from);
            if (to - from > 28)
              text += fmt::format(R"(<text x="{:.1f}" y="{}" font-size="10" text-anchor="middle">{}</text>)",
                                  (from + to) / 2, y + 9, slot);
          });
      for (const duration moment : l.resynchronisations)
        if (w.begin <= moment && moment <= w.end)
          text += fmt::format(R"(<path class="resynchronisation" d="M{:.1f} {}l4 8h-8z"/>)", x_of(moment, w),
                              y + 30);
    }
    if (*role != '\0')
      text += fmt::format(
          R"(<rect x="{0}" y="{1}" width="37" height="20" fill="{2}" stroke="#333"/><text class="halo" x="{3}" y="{4}" text-anchor="middle" font-weight="700">{5}</text>)",
          right + 2, y + 12, l.node == found_.sender ? blue : "url(#hatched)", right + 20, y + 26,
          label(std::to_string(stretch_at(l, end_).first / time_.k0 % time_.frame), 4));
    return text + "</g>\n";
  }

  const tdma::configuration& config_;
  const tdma::timing& time_;
  tdma::violation found_{};
  duration end_ = 0;
  std::vector<lane> lanes_;
  std::vector<window> windows_;
  double scale_ = 1;
};

} // namespace

std::string timeline(const tdma::trace& run) { return timeline_drawing(run).markup(); }

} // namespace tdmacheck::report::html
