#include "protocols/gmac/messages/engine.hpp"

#include "protocols/gmac/messages/pursuit.hpp"
#include "protocols/gmac/messages/witness.hpp"
#include "protocols/gmac/runs/replay.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace tdmacheck::gmac::lineage {
namespace {

using outcome = pursuit::outcome;

constexpr const char* no_run_found = "a link can lose step, but no run to a violation was found";

/// Those without a failure first. Then the worst first, except that short lineages go before long ones, whose
/// traces are long too.
std::vector<doubt> in_order_of_trying(std::vector<doubt> doubts, slot frame) {
  constexpr std::int64_t frames_that_count_alike = 8;
  std::ranges::stable_sort(doubts, {}, [&](const doubt& each) {
    return std::tuple(each.failed.has_value(), each.span / (frames_that_count_alike * frame), each.margin);
  });
  return doubts;
}

const char* cause_of(outcome unsettled) {
  if (unsettled == outcome::solver_gave_up)
    return "Z3 gave up on the exact unrolling";
  if (unsettled == outcome::too_many_walks)
    return "more walks fail the bounds than the exact unrolling takes";
  return no_run_found;
}

/// Decides a configuration whose bounds leave something open.
class engine {
public:
  engine(const configuration& config, const survey& bounds, const budget& limits, std::size_t most_listed)
      : config_(config), bounds_(bounds), limits_(limits), most_listed_(most_listed),
        pursuit_(config, limits) {}

  decision decide() && {
    if (const doubt* tail = first_short_tail()) {
      if (pursuit_.pin_worst(*tail, confirm_))
        return unsafe("a pinned run, replayed", slip::tail);
      return {verdict::unknown, no_run_found};
    }
    // A split makes every guard unsafe, which a run that needs the failure too would hide.
    const std::vector<doubt> doubts = in_order_of_trying(bounds_.doubts, config_.time.frame);
    for (const doubt& each : doubts)
      if ((!each.failed || bounds_.splits.empty()) && pursuit_.pin_worst(each, confirm_))
        return unsafe("a pinned run, replayed", each.kind);
    if (bounds_.splits.empty())
      return settle(doubts);
    pursuit_.drift_apart(bounds_.splits.front(), confirm_);
    return unsafe("a pinned run of lineages that never meet, replayed", std::nullopt);
  }

private:
  /// It needs no history, so the frame's first message gives the shortest run.
  [[nodiscard]] const doubt* first_short_tail() const {
    const auto slot_of = [&](const doubt& each) { return pursuit_.receptions()[each.about].at; };
    const doubt* first = nullptr;
    for (const doubt& each : bounds_.doubts)
      if (each.kind == slip::tail && (first == nullptr || slot_of(each) < slot_of(*first)))
        first = &each;
    return first;
  }

  bool confirm(const race& r, const finish& times) {
    run_ = witness(config_, pursuit_.receptions(), r, times, most_listed_, limits_);
    return run_ && replay(*run_, {}, limits_).found;
  }

  decision unsafe(const char* basis, std::optional<slip> cause) {
    return {.answer = verdict::unsafe, .basis = basis, .counterexample = std::move(run_), .cause = cause};
  }

  decision settle(std::span<const doubt> doubts) {
    const char* cause = nullptr;
    for (std::size_t k = 0; k < doubts.size(); ++k) {
      if (limits_.progress)
        limits_.progress(fmt::format("unrolling {} of {}", k + 1, counted(std::ssize(doubts), "link")));
      const outcome found = pursuit_.settle(doubts[k], confirm_);
      if (found == outcome::accepted)
        return unsafe("a run from the exact unrolling, replayed", doubts[k].kind);
      if (found != outcome::impossible)
        cause = cause_of(found);
    }
    if (cause != nullptr)
      return {verdict::unknown, cause};
    return {verdict::safe,
            fmt::format("the lineage bounds, and the exact unrolling of {} that they leave open",
                        counted(std::ssize(doubts), "case"))};
  }

  const configuration& config_;
  const survey& bounds_;
  const budget& limits_;
  std::size_t most_listed_;
  pursuit pursuit_;
  std::optional<trace> run_;
  const pursuit::acceptor confirm_ = [this](const race& r, const finish& times) { return confirm(r, times); };
};

void check_room_for(const topology& graph, const budget& limits) {
  constexpr std::uint64_t bytes_a_link = 100;
  // Only a very large network is worth the system call that asks for the memory in use.
  constexpr std::uint64_t worth_asking = 10'000'000;
  const std::uint64_t bytes = bytes_a_link * static_cast<std::uint64_t>(graph.link_count());
  if (bytes > worth_asking)
    limits.check(bytes);
}

/// Unsafe if one of the doubts can come true, and safe if none can.
verdict verdict_on(pursuit& search, std::span<const doubt> doubts) try {
  const pursuit::acceptor any_finish = [](const race&, const finish&) { return true; };
  if (std::ranges::any_of(doubts, [&](const doubt& each) { return search.pin_worst(each, any_finish); }))
    return verdict::unsafe;
  verdict result = verdict::safe;
  for (const doubt& each : doubts) {
    const outcome found = search.settle(each, any_finish);
    if (found == outcome::accepted)
      return verdict::unsafe;
    if (found != outcome::impossible)
      result = verdict::unknown;
  }
  return result;
} catch (const limit_reached&) {
  return verdict::unknown;
}

} // namespace

decision decide(const configuration& config, const budget& limits, std::size_t most_listed, detail wanted,
                proved_guards* known) {
  constexpr const char* by_the_bounds = "the lineage bounds, which hold on every link";
  std::shared_ptr<const survey> bounds;
  decision result;
  try {
    limits.check_time();
    if (wanted == detail::verdict && known != nullptr && known->covers(config))
      return {verdict::safe, by_the_bounds};
    check_room_for(config.graph(), limits);
    bounds = std::make_shared<survey>(survey_of(config, wanted, limits));
    const bool has_links = config.graph().link_count() != 0;
    if (has_links && known != nullptr)
      known->add(config, bounds->guards);
    if (!has_links)
      result = {verdict::safe, "the absence of links"};
    else if (bounds->doubts.empty() && bounds->splits.empty())
      result = {verdict::safe, by_the_bounds};
    else
      result = engine(config, *bounds, limits, most_listed).decide();
  } catch (const limit_reached& limit) {
    result.basis = limit.what();
  } catch (const std::bad_alloc&) {
    result.basis = "memory ran out";
  }
  if (wanted != detail::verdict)
    result.bounds = std::move(bounds);
  return result;
}

critical_nodes find_critical_nodes(const configuration& config, const survey& bounds, const budget& limits) {
  std::map<std::optional<node_id>, std::vector<doubt>> doubts_by_node;
  for (const doubt& each : in_order_of_trying(bounds.doubts, config.time.frame))
    doubts_by_node[each.failed].push_back(each);
  std::map<std::optional<node_id>, verdict> verdicts;
  for (const doubt& each : bounds.splits)
    verdicts[each.failed] = verdict::unsafe;
  std::optional<pursuit> search;
  const auto verdict_for = [&](std::optional<node_id> failed) {
    if (verdicts.contains(failed))
      return verdicts.at(failed);
    if (!doubts_by_node.contains(failed))
      return verdict::safe;
    if (!search)
      search.emplace(config, limits);
    const verdict found = verdict_on(*search, doubts_by_node.at(failed));
    if (found == verdict::unknown) // A limit may have left its game half solved.
      search.reset();
    return found;
  };

  const verdict without_failure = verdict_for(std::nullopt);
  critical_nodes result;
  for (node_id node = 0; node < config.graph().size(); ++node) {
    // A node may fail after the violation.
    const verdict found = without_failure == verdict::unsafe ? verdict::unsafe : verdict_for(node);
    if (found == verdict::unsafe)
      result.certain.push_back(node);
    else if (found == verdict::unknown || without_failure == verdict::unknown)
      result.undecided.push_back(node);
  }
  return result;
}

} // namespace tdmacheck::gmac::lineage
