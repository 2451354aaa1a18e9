#include "explore/symmetry/families.hpp"

#include "explore/symmetry/guesser.hpp"
#include "explore/symmetry/prover.hpp"

#include <boost/container_hash/hash.hpp>

#include <map>

namespace tdmacheck::explore::symmetry {
namespace {

using process_list = std::vector<const model::process*>;

// Work counts terms evaluated and forms made.
/// For reading the network once. A larger one is not looked at.
constexpr std::size_t work_to_read = 400'000;
/// Wrong guesses may cost this many readings, or `least_waste` if that is more.
constexpr std::size_t wasted_readings = 4;
constexpr std::size_t least_waste = 20'000;
constexpr std::size_t work_in_all = 10'000'000;

void add_clock_constants(std::size_t& hash, const model::formula& f, const model::program& code) {
  std::size_t in_any_order = 0;
  f.for_each_leaf([&](const model::formula& leaf) {
    if (leaf.kind == model::formula::form::atom)
      in_any_order += static_cast<std::size_t>(code.constant(leaf.atom.limit).value_or(0));
  });
  boost::hash_combine(hash, in_any_order);
}

/// Like processes agree in it, and it costs far less than reading their code.
std::size_t outline_of(const model::process& automaton, const model::program& code) {
  std::size_t outline = automaton.locations.size();
  for (const model::location& place : automaton.locations)
    add_clock_constants(outline, place.invariant, code);
  for (const model::edge& e : automaton.edges) {
    std::size_t of_edge = e.source;
    boost::hash_combine(of_edge, e.target);
    boost::hash_combine(of_edge, e.kind);
    add_clock_constants(of_edge, e.guard, code);
    outline += of_edge;
  }
  return outline;
}

/// The sets of two or more processes with one outline.
std::vector<process_list> lookalikes(const model::network& net) {
  std::map<std::size_t, std::size_t> place_of_outline;
  std::vector<process_list> sets;
  for (const model::process& automaton : net.processes) {
    const auto [entry, is_new] = place_of_outline.try_emplace(outline_of(automaton, net.code), sets.size());
    if (is_new)
      sets.emplace_back();
    sets[entry->second].push_back(&automaton);
  }
  std::erase_if(sets, [](const process_list& each) { return each.size() < 2; });
  return sets;
}

class family_finder {
public:
  family_finder(const model::network& net, std::span<const model::formula> observed, normal_forms& forms)
      : forms_(forms), prover_(net, observed, forms), guesser_(prover_.rules(), forms),
        may_waste_(std::max(least_waste, wasted_readings * forms.spent())) {}

  [[nodiscard]] const prover& proofs() const { return prover_; }

  // Being exchangeable is an equivalence, so each class is found from any one of its members. That is the
  // last one, since the first is more often special: its id is 0, or a query names it.
  void split(process_list rest, std::vector<family>& found) {
    while (true) {
      std::erase_if(rest, [&](const model::process* each) { return taken_.contains(each->at); });
      if (rest.size() < 2)
        return;
      const model::process& pivot = *rest.back();
      rest.pop_back();
      family& members = found.emplace_back();
      for (auto other = rest.rbegin(); other != rest.rend(); ++other)
        if (std::optional<exchange> proved = attempt(pivot, **other)) {
          for (const auto& moved : proved->cells)
            taken_.insert(moved.first);
          members.push_back(std::move(*proved));
        }
    }
  }

private:
  std::optional<exchange> attempt(const model::process& first, const model::process& second) {
    const std::size_t before = forms_.spent();
    std::optional<exchange> guess = guesser_.exchange_of(first, second);
    if (guess && prover_.is_automorphism(*guess)) {
      // Where there is some symmetry, more is worth looking for.
      may_waste_ += forms_.spent() - before;
      return guess;
    }
    wasted_ += forms_.spent() - before;
    if (wasted_ > may_waste_)
      throw out_of_reach();
    return std::nullopt;
  }

  normal_forms& forms_;
  prover prover_;
  guesser guesser_;
  std::size_t may_waste_;
  std::size_t wasted_ = 0;
  /// The cells that a proved exchange moves.
  std::set<model::cell_id> taken_;
};

} // namespace

group find_group(const model::network& net, std::span<const model::formula> observed) {
  if (net.code.terms.size() + net.code.cells.size() > work_to_read)
    return {};
  const std::vector<process_list> candidates = lookalikes(net);
  if (candidates.empty())
    return {};
  group found;
  try {
    normal_forms forms;
    forms.limit_work_to(work_to_read);
    family_finder finder(net, observed, forms);
    for (model::cell_id cell = 0; cell < net.code.cells.size(); ++cell)
      if (net.code.cells[cell].kind == model::cell::role::state && !finder.proofs().varies(cell))
        found.unwritten.push_back(cell);
    forms.limit_work_to(work_in_all);
    for (const process_list& alike : candidates)
      finder.split(alike, found.families);
  } catch (const out_of_reach&) { // NOLINT(bugprone-empty-catch): what was proved before still holds.
  }
  std::erase_if(found.families, [](const family& members) { return members.empty(); });
  return found;
}

} // namespace tdmacheck::explore::symmetry
