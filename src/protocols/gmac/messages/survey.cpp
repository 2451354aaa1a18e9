#include "protocols/gmac/messages/survey.hpp"

namespace tdmacheck::gmac::lineage {
namespace {

constexpr guard_range no_guard{.smallest = 1, .largest = 0};

double& margin_of(link_margins& link, slip kind) {
  constexpr std::array fields{&link_margins::late, &link_margins::early, &link_margins::tail,
                              &link_margins::lost_tail};
  return link.*fields.at(static_cast<std::size_t>(kind));
}

class surveyor {
public:
  surveyor(const configuration& config, detail wanted, reception_id receptions)
      : time_(config.time), wanted_(wanted) {
    result_.guards = {.smallest = 1, .largest = time_.k0 - time_.tail - shortest_message};
    if (wanted == detail::tightest && !is_cheap_to_survey(config))
      wanted_ = detail::margins;
    if (wanted_ == detail::margins)
      result_.links.resize(receptions);
  }

  void add(const link_bounds& link) {
    latest_ = {};
    if (link.before_message.is_bounded)
      note_span(link);
    else
      note_split(link);
    for (const slip kind : all_slips) {
      if (kind == slip::tail && !link.failed)
        note_lead(link, kind, 0);
      else if (kind != slip::tail && link.before_message.is_bounded)
        if (const std::optional<wide> lead = link.lead_for(kind))
          note_lead(link, kind, *lead);
    }
    if (wanted_ == detail::tightest)
      keep_if_tight(latest_);
  }

  survey result() && {
    std::erase_if(result_.links, [](const link_margins& link) { return link.sender == link.listener; });
    result_.links.insert(result_.links.end(), tightest_.begin(), tightest_.end());
    if (result_.guards.empty())
      result_.guards = no_guard;
    return std::move(result_);
  }

private:
  /// A link comes again only with a failure, and then all are kept.
  link_margins& margins_of(const link_bounds& link) {
    if (wanted_ == detail::margins)
      return result_.links[link.id];
    return latest_;
  }

  void keep_if_tight(const link_margins& link) {
    if (!link.meets) {
      result_.links.push_back(link);
      return;
    }
    if (tightest_.size() == survey::most_tightest) {
      if (!is_tighter(link, tightest_.back()))
        return;
      tightest_.pop_back();
    }
    tightest_.insert(std::ranges::upper_bound(tightest_, link, is_tighter), link);
  }

  void note_split(const link_bounds& link) {
    if (result_.splits.empty() || result_.splits.back().failed != link.failed)
      result_.splits.push_back({.about = link.id, .kind = slip::late, .failed = link.failed});
    result_.guards = no_guard;
    result_.longest_walk_frames.reset();
    if (link_margins& margins = margins_of(link); std::exchange(margins.meets, false))
      margins.failed = link.failed;
  }

  void note_span(const link_bounds& link) {
    std::optional<std::int64_t>& most = result_.longest_walk_frames;
    const slot span = link.before_message.span;
    if (span == outlook::endless)
      most.reset();
    else if (const slot before_frame = span - link.about.at; most && before_frame > (*most - 1) * time_.frame)
      most = 1 + static_cast<std::int64_t>(ceil_div(before_frame, time_.frame));
  }

  void note_lead(const link_bounds& link, slip kind, wide lead) {
    const wide margin = least_failing_lead(kind, link.about, time_, time_.guard) - lead;
    if (margin <= 0)
      result_.doubts.push_back({.about = link.id,
                                .kind = kind,
                                .failed = link.failed,
                                .margin = margin,
                                .span = link.before_message.span});
    narrow_guards(margin, least_failing_lead(kind, link.about, time_, time_.guard + 1) - lead - margin);
    if (wanted_ == detail::verdict)
      return;
    link_margins& margins = margins_of(link);
    margins.id = link.id;
    margins.sender = link.about.sender;
    margins.listener = link.about.listener;
    const double in_nominal_ticks = in_ticks(margin, time_);
    if (kind != slip::tail && margins.meets && in_nominal_ticks < margins.least())
      margins.failed = link.failed;
    margin_of(margins, kind) = std::min(margin_of(margins, kind), in_nominal_ticks);
  }

  /// Each margin is linear in the guard: it is `margin` at the configuration's, and rises by `slope` a tick.
  void narrow_guards(wide margin, wide slope) {
    guard_range& guards = result_.guards;
    const auto fails_at = [&](ticks guard) { return margin + slope * (guard - time_.guard) <= 0; };
    if (guards.empty())
      return;
    if (fails_at(guards.smallest) && fails_at(guards.largest))
      guards = no_guard;
    else if (fails_at(guards.smallest))
      guards.smallest = time_.guard + static_cast<ticks>(floor_div(-margin, slope)) + 1;
    else if (fails_at(guards.largest))
      guards.largest = time_.guard + static_cast<ticks>(ceil_div(margin, -slope)) - 1;
  }

  const timing& time_;
  detail wanted_;
  survey result_;
  link_margins latest_;
  /// In order.
  std::vector<link_margins> tightest_;
};

bool holds(const link_bounds& link, const timing& time) {
  return link.before_message.is_bounded && std::ranges::all_of(all_slips, [&](slip kind) {
           const std::optional<wide> lead = link.lead_for(kind);
           return !lead || *lead < least_failing_lead(kind, link.about, time, time.guard);
         });
}

bool splits_without(node_id silent, const configuration& config) {
  const timetable receptions(config, silent);
  const forest lineages(receptions);
  for (reception_id id = 0; id < receptions.size(); ++id) {
    const reception& about = receptions[id];
    if (!about.is_own() && about.sender != silent && about.listener != silent &&
        !lineages.fork_of({about.sender, about.at}, receptions.last_before(about)))
      return true;
  }
  return false;
}

/// Where a failure splits a network at all, that of a node from which all lineages descend usually does. A
/// forest without it shows that at once, and spares the search for what depends on which node.
bool splits_at_root(const timetable& receptions, const configuration& config) {
  for (node_id node = 0; node < receptions.nodes(); ++node)
    if (config.time.of(node).is_perfect()) // Its lineage may stay in step without meeting another.
      return false;
  message ancestor = receptions.first_message(0);
  for (node_id hop = 0; hop < receptions.nodes(); ++hop)
    ancestor = receptions.parent(ancestor);
  return splits_without(ancestor.sender, config) ||
         splits_without(receptions.parent(ancestor).sender, config);
}

} // namespace

bool is_tighter(const link_margins& a, const link_margins& b) {
  return std::tuple(a.meets, a.least(), a.sender, a.listener) <
         std::tuple(b.meets, b.least(), b.sender, b.listener);
}

bool is_cheap_to_survey(const configuration& config) { return !config.has_faults() && !config.time.mixed; }

survey survey_of(const configuration& config, detail wanted, const budget& limits) {
  game played(config, limits);
  surveyor found(config, wanted, played.receptions().size());
  for_each_bound(played, config.faults, [&](const link_bounds& link) {
    found.add(link);
    return true;
  });
  return std::move(found).result();
}

std::optional<bool> bounds_hold_with(game& played, fault_limits faults) try {
  bool all_hold = true;
  for_each_bound(played, faults, [&](const link_bounds& link) {
    all_hold = holds(link, played.time());
    return all_hold;
  });
  return all_hold;
} catch (const limit_reached&) {
  return std::nullopt;
}

bool bounds_hold(const configuration& config, const budget& limits) try {
  if (limits.expired())
    return false;
  game played(config, limits);
  return bounds_hold_with(played, config.faults).value_or(false);
} catch (const std::bad_alloc&) {
  return false;
}

survival survival_of(const configuration& config, std::uint64_t most_positions, const budget& limits) {
  game played(config, limits);
  survival found;
  played.allow(most_positions);
  found.one_loss = bounds_hold_with(played, {.losses = 1});
  if (splits_at_root(played.receptions(), config)) {
    found.one_failure = false;
  } else if (played.receptions().size() < most_positions) {
    played.allow(most_positions);
    found.one_failure = bounds_hold_with(played, {.failure = true});
  }
  return found;
}

} // namespace tdmacheck::gmac::lineage
