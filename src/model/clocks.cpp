#include "model/clocks.hpp"

namespace tdmacheck::model {
namespace {

const clock_rate* first_stopwatch(const network& net) {
  for (const process& automaton : net.processes)
    for (const location& place : automaton.locations)
      if (const auto found = std::ranges::find_if(place.rates, may_stop); found != place.rates.end())
        return &*found;
  return nullptr;
}

} // namespace

bool has_stopwatches(const network& net) { return first_stopwatch(net) != nullptr; }

void refuse_stopwatches(const network& net, std::string_view what) {
  if (const clock_rate* found = first_stopwatch(net))
    found->where.refuse("{} is not supported in a model with stopwatches", what);
}

std::vector<std::uint32_t> stopped_clocks(const network& net, machine& state) {
  std::vector<std::optional<std::int64_t>> rates(net.clock_names.size());
  for (const process& automaton : net.processes)
    for (const clock_rate& given :
         automaton.locations[static_cast<std::size_t>(state.memory[automaton.at])].rates) {
      if (state.value(given.when) == 0)
        continue;
      const auto clock = static_cast<std::size_t>(state.value(given.clock));
      const std::int64_t rate = state.value(given.rate);
      if (rate != 0 && rate != 1)
        throw fault(
            fault::cause::error, given.where,
            fmt::format("the rate of {} is {}, but a stopwatch's is 0 or 1", net.clock_names[clock], rate));
      if (rates[clock].value_or(rate) != rate)
        throw fault(fault::cause::error, given.where,
                    fmt::format("{} is given the rates 0 and 1 at once", net.clock_names[clock]));
      rates[clock] = rate;
    }
  std::vector<std::uint32_t> stopped;
  for (std::uint32_t clock = 1; clock < rates.size(); ++clock)
    if (rates[clock] == 0)
      stopped.push_back(clock);
  return stopped;
}

clock_copies::clock_copies(const network& net) : net_(net) {
  const auto clocks_at = [&](term_id address) -> interval {
    const interval range = net.code.range_of(address);
    return {.low = std::max<std::int64_t>(range.low, 1),
            .high = std::min(range.high, static_cast<std::int64_t>(net.clocks()))};
  };
  for (const term& t : net.code.terms)
    if (t.code == opcode::reset && t.c != program::zero)
      copies_.push_back({.targets = clocks_at(t.a), .sources = clocks_at(t.c)});
}

bool clock_copies::is_target(std::size_t clock) const {
  return std::ranges::any_of(
      copies_, [&](const copy& each) { return each.targets.contains(static_cast<std::int64_t>(clock)); });
}

void clock_copies::refuse_difference(std::size_t left, std::size_t right) const {
  for (const std::size_t clock : {left, right})
    if (is_target(clock))
      throw input_error(
          "the difference of {} and {} is not supported, because {} is assigned a clock's value",
          net_.clock_names[left], net_.clock_names[right], net_.clock_names[clock]);
}

// An offset is never negative, so it could only lower a source's bound. Without offsets no new number comes
// up, and the rounds end.
void clock_copies::raise_sources(std::vector<std::int64_t>& bounds, std::vector<std::int64_t> needed) const {
  for (bool has_risen = true; has_risen;) {
    has_risen = false;
    for (const copy& each : copies_) {
      std::int64_t most = INT64_MIN;
      for (auto x = static_cast<std::size_t>(each.targets.low); std::cmp_less_equal(x, each.targets.high);
           ++x)
        most = std::max(most, needed[x]);
      for (auto y = static_cast<std::size_t>(each.sources.low); std::cmp_less_equal(y, each.sources.high);
           ++y) {
        has_risen |= most > needed[y];
        needed[y] = std::max(needed[y], most);
        bounds[y] = std::max(bounds[y], most);
      }
    }
  }
}

} // namespace tdmacheck::model
