#include "proof/second_opinion.hpp"

#include "proof/reachable.hpp"

#include <algorithm>

namespace tdmacheck::proof {
namespace {

using end = explore::outcome::end;

constexpr auto most_time = std::chrono::seconds(1);
/// For the theorems, and for all claims together, which can need exact zones and so have no end.
constexpr std::uint64_t most_visited_for_theorems = 100'000;
constexpr std::uint64_t most_visited_for_all = 3'000;

constexpr const char* too_many_states = "there are too many states to visit quickly";

[[noreturn]] void disagree(const std::string& what, const script& proof, const model::constants& instance) {
  throw std::logic_error(
      fmt::format("the solver and the explorer disagree, so nothing is proved: with {}, {}",
                  parameters_text(proof, instance), what));
}

/// Adds to `result` what one search shows of `claims`.
void evaluate(const script& proof, std::span<const fact* const> claims, std::uint64_t most_visited,
              const budget& limits, opinion& result) {
  concrete_proof concrete(proof, result.instance, limits);
  std::vector<std::string> watched;
  for (const fact* claim : claims)
    try {
      concrete.watch(*claim);
      watched.push_back(claim->name);
    } catch (const input_error&) {
      result.shortfall = fmt::format("the explorer cannot state {}", claim->name);
    }
  const search_for_breaches found = find_breaches(concrete, most_visited, limits);
  if (!found.broken.empty())
    disagree(fmt::format("the explorer finds {} false", found.broken[0]->name), proof, result.instance);
  result.zones = std::max(result.zones, found.ending.counts.zones_stored);
  if (found.ending.kind == end::fault)
    result.run_time_error = found.ending.reason;
  else if (found.ending.kind == end::exhausted)
    result.confirmed.insert(watched.begin(), watched.end());
  else
    result.shortfall = too_many_states;
}

} // namespace

opinion second_opinion(const script& proof, std::span<const fact* const> assumptions,
                       std::span<const fact* const> claims, const model::constants& instance,
                       const budget& limits) {
  budget brief = limits;
  brief.deadline =
      std::min(limits.deadline.value_or(budget::clock::time_point::max()), budget::clock::now() + most_time);
  opinion result{.instance = instance};
  std::vector<const fact*> theorems;
  std::ranges::copy_if(claims, std::back_inserter(theorems),
                       [](const fact* f) { return f->kind == role::theorem; });
  try {
    concrete_proof concrete(proof, instance, brief);
    for (const fact* assumption : assumptions)
      if (!concrete.meets(*assumption))
        disagree(fmt::format("the explorer finds the assumption {} false", assumption->name), proof,
                 instance);
    if (!theorems.empty())
      evaluate(proof, theorems, most_visited_for_theorems, brief, result);
    if (theorems.size() != claims.size())
      evaluate(proof, claims, most_visited_for_all, brief, result);
  } catch (const input_error& refusal) {
    const std::string message = refusal.what();
    result.shortfall = "the explorer refuses it: " + message.substr(0, message.find('\n'));
  } catch (const limit_reached&) {
    result.shortfall = too_many_states;
  } catch (const zone::bound_overflow& overflow) {
    result.shortfall = overflow.what();
  }
  return result;
}

} // namespace tdmacheck::proof
