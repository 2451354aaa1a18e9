#include "protocols/gmac/messages/engine.hpp"

#include "protocols/gmac/constraints.hpp"
#include "protocols/gmac/messages/witness.hpp"
#include "protocols/gmac/runs/replay.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::gmac::lineage {
namespace {

/// A way to fail that the bounds do not rule out.
struct doubt {
  const fork* link;
  failure kind;
  wide margin;
};

class engine {
public:
  engine(const configuration& config, const budget& limits, std::size_t most_listed)
      : config_(config), time_(config.time), limits_(limits), most_listed_(most_listed),
        lineages_(config.graph(), config.net->tsn, time_.frame), forks_(lineages_.forks()) {}

  decision decide() {
    if (forks_.empty())
      return {verdict::safe, "the absence of links"};
    if (!tail_constraint(time_).holds()) {
      const fork& first =
          *std::ranges::min_element(forks_, {}, [&](const fork& f) { return config_.net->tsn[f.sender]; });
      const race r = race_of({&first, failure::tail, 0});
      return as_decision(confirm(r, pin(r, time_)), "a pinned run, replayed", r.kind);
    }
    const std::vector<doubt> doubts = open_doubts();
    for (const doubt& d : doubts) {
      limits_.check_time();
      const race r = race_of(d);
      if (auto run = confirm(r, pin(r, time_)))
        return as_decision(std::move(run), "a pinned run, replayed", r.kind);
    }
    if (const auto split = std::ranges::find_if_not(forks_, &fork::meets); split != forks_.end())
      return as_decision(drift_apart(*split), "a pinned run of lineages that never meet, replayed");
    if (doubts.empty())
      return {verdict::safe, "the lineage bounds, which hold on every link"};
    // Perfect clocks cannot shift their phases, as the unrolling assumes; for them pinning misses nothing.
    return time_.min == time_.max ? as_decision(std::nullopt, "") : settle(doubts);
  }

private:
  /// The worst first, except that short lineages go before long ones, whose traces are long too.
  [[nodiscard]] std::vector<doubt> open_doubts() const {
    std::vector<doubt> doubts;
    for (const fork& f : forks_)
      for (const failure kind : {failure::late, failure::early})
        if (const wide m = margin(f, kind, time_); f.meets() && m <= 0)
          doubts.push_back({&f, kind, m});
    std::ranges::stable_sort(
        doubts, {}, [&](const doubt& d) { return std::pair(d.link->span / (8 * time_.frame), d.margin); });
    return doubts;
  }

  [[nodiscard]] race race_of(const doubt& d) const {
    return race_for(lineages_, lineages_.first_message(d.link->sender), d.link->listener, d.kind, true,
                    time_);
  }

  [[nodiscard]] std::optional<trace> confirm(const race& r, const std::optional<finish>& times) const {
    std::optional<trace> run =
        times ? witness(config_, lineages_, r, *times, most_listed_, limits_) : std::nullopt;
    return run && replay(*run, {}, limits_).found ? std::move(run) : std::nullopt;
  }

  /// A split has no single cause, and fails at every guard.
  static decision as_decision(std::optional<trace> run, const char* basis,
                              std::optional<failure> cause = std::nullopt) {
    if (!run)
      return {verdict::unknown, "a link can lose step, but no run to a violation was found"};
    return {
        verdict::unsafe, basis, std::move(run), {cause != failure::early, !cause || cause == failure::early}};
  }

  /// Even with equal clocks one lineage can gain a tick at each hop, so this needs at most `guard` frames.
  [[nodiscard]] std::optional<trace> drift_apart(const fork& link) const {
    timing in_step = time_;
    in_step.min = in_step.max;
    message sent = lineages_.first_message(link.sender);
    for (slot frames = 1; frames <= 4 * (time_.guard + config_.graph().size()); frames *= 2) {
      limits_.check();
      // The last try failed, so the run takes at least half as many frames.
      check_run_length(wide{frames / 2} * (2 * config_.graph().link_count() + config_.graph().size()));
      trace_time(wide{frames} * time_.frame * time_.k0 * time_.max);
      sent.at += (frames - frames / 2) * time_.frame;
      const race r = race_for(lineages_, sent, link.listener, failure::late, false, time_);
      for (const timing& clocks : {time_, in_step})
        if (auto run = confirm(r, pin(r, clocks)))
          return run;
    }
    return std::nullopt;
  }

  [[nodiscard]] decision settle(std::span<const doubt> doubts) const {
    std::optional<decision> unsettled;
    for (const doubt& d : doubts) {
      if (limits_.progress)
        limits_.progress(
            fmt::format("unrolling {} of {}", &d - doubts.data() + 1, counted(std::ssize(doubts), "link")));
      const race r = race_of(d);
      const unrolled exact = unroll(r, time_, limits_);
      if (!exact.decided)
        unsettled = {verdict::unknown, "Z3 gave up on the exact unrolling"};
      else if (exact.found)
        unsettled = as_decision(confirm(r, exact.found), "a run from the exact unrolling, replayed", r.kind);
      if (unsettled && unsettled->answer == verdict::unsafe)
        break;
    }
    return unsettled ? std::move(*unsettled)
                     : decision{verdict::safe,
                                fmt::format(
                                    "the lineage bounds, and the exact unrolling of {} that they leave open",
                                    counted(std::ssize(doubts), "case"))};
  }

  const configuration& config_;
  const timing& time_;
  const budget& limits_;
  std::size_t most_listed_;
  forest lineages_;
  std::vector<fork> forks_;
};

} // namespace

decision decide(const configuration& config, const budget& limits, std::size_t most_listed) try {
  // Only a very large network is worth the system call that asks for the memory in use.
  const auto bytes = 100 * static_cast<std::uint64_t>(config.graph().link_count());
  bytes > 10'000'000 ? limits.check(bytes) : limits.check_time();
  return engine(config, limits, most_listed).decide();
} catch (const limit_reached& limit) {
  return {verdict::unknown, limit.what()};
} catch (const std::bad_alloc&) {
  return {verdict::unknown, "memory ran out"};
}

} // namespace tdmacheck::gmac::lineage
