#include "protocols/tsch/story/margins.hpp"

#include "document/chart.hpp"
#include "drawing/node_table.hpp"
#include "protocols/tsch/offsets/ideals.hpp"
#include "protocols/tsch/settings/exact_time.hpp"
#include "protocols/tsch/story/depths.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace tdmacheck::tsch {
namespace {

using document::table;

constexpr std::int64_t microseconds_a_second = 1'000'000;

class account {
public:
  account(const configuration& config, const survey& known)
      : config_(config), net_(*config.net), known_(known), levels_(levels_of(config, known)),
        one_hop_(one_hop_offset(config)) {}

  void add_data(document::value& data) const {
    data["widest_offset_us"] = microseconds_data(known_.widest(), config_);
    data["one_hop_offset_us"] = microseconds_data(one_hop_, config_);
    data["window_us"] = microseconds_data(config_.window(), config_);
    data["margin_us"] = microseconds_data(margin_of(known_.widest()), config_);
    document::value depths = document::value::array();
    for (const level& each : levels_)
      depths.push_back(with_offset({{"depth", each.depth},
                                    {"nodes", each.nodes},
                                    {"links", each.links},
                                    {"failing_links", each.failing_links}},
                                   each.widest));
    data["depths"] = std::move(depths);
    document::value links = document::value::array();
    for (const std::size_t k : tightest_links(known_, net_.links.size())) {
      const auto [a, b] = net_.links[k];
      links.push_back(with_offset(
          {{"between", document::value::array({name(a), name(b)})}, {"depth", depth_of(net_.links[k], net_)}},
          known_.offsets[k]));
    }
    data["link_offsets"] = std::move(links);
  }

  void add_prose(document::result& out, bool for_review) const {
    constexpr std::size_t most_in_text = 5;
    out.add_heading("The offsets");
    out.add(summary());
    if (for_review && known_.widest())
      out.add(picture_of(offsets_by_depth()));
    out.add(depth_table());
    out.add_sentence("The tightest links:");
    out.continue_with(link_table(most_in_text));
    if (!for_review)
      return;
    table all = link_table(drawing::most_rows);
    std::string caption = counted(std::ssize(net_.links), "link") + ", the tightest first.";
    if (all.rows.size() < net_.links.size())
      caption +=
          fmt::format(" A table can show {}; 'check --json' lists all.", with_thousands(drawing::most_rows));
    out.add_appendix("The links", std::move(caption), std::move(all));
  }

private:
  [[nodiscard]] const std::string& name(node_id node) const { return net_.graph.names[node]; }
  [[nodiscard]] std::string text(wide time) const { return time_text(time, config_.scale); }

  [[nodiscard]] std::optional<wide> margin_of(std::optional<wide> offset) const {
    if (!offset)
      return std::nullopt;
    return config_.window() - *offset;
  }

  [[nodiscard]] document::value with_offset(document::value entry, std::optional<wide> offset) const {
    entry["widest_offset_us"] = microseconds_data(offset, config_);
    entry["margin_us"] = microseconds_data(margin_of(offset), config_);
    return entry;
  }

  void add_offset_cells(std::vector<table::cell>& row, std::optional<wide> offset) const {
    if (!offset) {
      row.emplace_back("no bound");
      row.emplace_back("none", document::tone::bad, "");
      return;
    }
    row.emplace_back(text(*offset));
    if (const wide margin = config_.window() - *offset; margin < 0)
      row.emplace_back(text(margin), document::tone::bad, "");
    else
      row.emplace_back("+" + text(margin));
  }

  void add_runaway(document::passage& said) const {
    const ideals ideal(config_);
    const auto [a, b] = net_.links[known_.worst];
    std::optional<node_id> node = ideal.nodes[a].runaway;
    if (!node)
      node = ideal.nodes[b].runaway;
    const timekeeping own = config_.clocks[node.value()];
    said.add(
        "The offset has no bound, because of the clamp: no window is wide enough while that stays as it is.");
    said.add(fmt::format(
        "In a period node {} can drift {} from the root, and a clamped correction takes back only {}.",
        name(*node), text(wide{own.period} * (own.drift + config_.clocks[net_.root].drift)),
        text(config_.clamp.value())));
  }

  [[nodiscard]] document::passage summary() const {
    document::passage said;
    const std::optional<wide> widest = known_.widest();
    if (widest) {
      const auto [a, b] = net_.links[known_.worst];
      said.add(fmt::format("The widest offset is {}, between nodes {} and {}; the window allows {}.",
                           text(*widest), name(a), name(b), text(config_.window())));
    } else {
      add_runaway(said);
    }
    std::string usual =
        "The usual one-hop rule, a period's drift and one correction's error, gives " + text(one_hop_);
    if (widest == one_hop_)
      usual += " too";
    else if (one_hop_ <= config_.window() && !known_.fits(config_.window()))
      usual += ", and would pass this network";
    said.add(usual + ".");
    const auto failing =
        std::ranges::find_if(levels_, [](const level& each) { return each.failing_links != 0; });
    if (failing != levels_.end())
      said.add(fmt::format("The window is first passed at depth {}.", failing->depth));
    return said;
  }

  /// Of a deep network it has the first depths, the last, and the two around the window.
  [[nodiscard]] table depth_table() const {
    constexpr std::size_t most_in_full = 30;
    constexpr std::size_t first_few = 10;
    table cells;
    for (const char* title : {"depth", "nodes", "links", "widest offset", "margin"})
      cells.columns.push_back({.title = title, .holds_numbers = true});
    const auto fitting = static_cast<std::size_t>(
        std::ranges::find_if(levels_, [](const level& each) { return each.failing_links != 0; }) -
        levels_.begin());
    bool is_in_gap = false;
    for (std::size_t k = 0; k < levels_.size(); ++k) {
      const level& each = levels_[k];
      const bool is_shown = levels_.size() <= most_in_full || k < first_few || k + 1 == fitting ||
                            k == fitting || k + 1 == levels_.size();
      if (is_shown) {
        cells.rows.push_back(
            {with_thousands(each.depth), with_thousands(each.nodes), with_thousands(each.links)});
        add_offset_cells(cells.rows.back(), each.widest);
      } else if (!is_in_gap) {
        cells.rows.push_back({"...", "", "", "", ""});
      }
      is_in_gap = !is_shown;
    }
    return cells;
  }

  [[nodiscard]] table link_table(std::size_t most) const {
    table cells{.columns = {{.title = "between"}, {.title = "and"}}};
    for (const char* title : {"depth", "widest offset", "margin"})
      cells.columns.push_back({.title = title, .holds_numbers = true});
    for (const std::size_t k : tightest_links(known_, most)) {
      const auto [a, b] = net_.links[k];
      cells.rows.push_back({name(a), name(b), with_thousands(depth_of(net_.links[k], net_))});
      add_offset_cells(cells.rows.back(), known_.offsets[k]);
      cells.subjects.push_back({a, b});
    }
    return cells;
  }

  /// Every offset must have a bound.
  [[nodiscard]] document::chart offsets_by_depth() const {
    using document::paint;
    constexpr std::size_t most_points = 1000;
    const std::size_t stride = 1 + levels_.size() / most_points;
    const auto point_of = [&](const level& each) {
      return document::point{static_cast<double>(each.depth), microseconds(each.widest, config_)};
    };
    std::vector<document::point> points{{0, 0}};
    for (std::size_t k = 0; k + 1 < levels_.size(); k += stride)
      points.push_back(point_of(levels_[k]));
    points.push_back(point_of(levels_.back()));
    const double usual = microseconds(one_hop_, config_);

    document::chart plotted;
    plotted.description = "the widest offset against depth, with the receive window";
    plotted.x.title = "depth (hops from the root)";
    plotted.y.title = "offset (µs)";
    plotted.lines.push_back(
        {.name = "the usual one-hop rule",
         .points = {{0, usual}, {points.back().x, usual}},
         .drawn_with = {.stroke = paint::slate, .width = 1.5, .dash = document::pen::dashes{6, 3}}});
    plotted.lines.push_back({.name = "the widest offset of a link at that depth",
                             .points = std::move(points),
                             .drawn_with = {.stroke = paint::blue, .width = 2.5}});
    plotted.bands.push_back(
        {.low = 0, .high = microseconds(config_.window(), config_), .name = "inside the window"});
    return plotted;
  }

  const configuration& config_;
  const layout& net_;
  const survey& known_;
  std::vector<level> levels_;
  wide one_hop_;
};

} // namespace

double microseconds(std::optional<wide> time, const configuration& config) {
  if (!time)
    return HUGE_VAL;
  const std::int64_t unit = config.scale / microseconds_a_second;
  return static_cast<double>(*time) / static_cast<double>(unit);
}

document::value microseconds_data(std::optional<wide> time, const configuration& config) {
  if (!time)
    return nullptr;
  const std::int64_t unit = config.scale / microseconds_a_second;
  if (const auto whole = static_cast<std::int64_t>(*time / unit); wide{whole} * unit == *time)
    return whole;
  return microseconds(time, config);
}

void add_margins(document::result& out, const configuration& config, const survey& known,
                 const document::demand& wanted) {
  const account told(config, known);
  if (wanted.data)
    told.add_data(out.data());
  if (wanted.prose)
    told.add_prose(out, wanted.review);
}

} // namespace tdmacheck::tsch
