#include "explore/symmetry/guesser.hpp"

#include <boost/pending/disjoint_sets.hpp>

namespace tdmacheck::explore::symmetry {

using shape = form::shape;

namespace {

std::uint32_t number_of(const form& named) { return static_cast<std::uint32_t>(named.data.low); }

} // namespace

guesser::guesser(std::span<const form_id> rules, normal_forms& forms)
    : forms_(forms), read_in_(forms.size()) {
  for (const form_id rule : rules) {
    std::vector<std::uint32_t>& mentioned = mentions_.emplace_back();
    read(rule);
    std::ranges::sort(mentioned);
    mentioned.erase(std::unique(mentioned.begin(), mentioned.end()), mentioned.end());
  }
}

void guesser::mention(item mentioned) {
  const auto next = static_cast<std::uint32_t>(items_.size());
  mentions_.back().push_back(items_.try_emplace(mentioned, next).first->second);
}

void guesser::read(form_id id) {
  if (std::exchange(read_in_[id], mentions_.size()) == mentions_.size())
    return;
  const form& whole = forms_[id];
  forms_.spend(1 + whole.parts.size());
  if (whole.kind == shape::cell || whole.kind == shape::clock || whole.kind == shape::channel)
    mention({.kind = whole.kind, .number = number_of(whole)});
  for (const form_id part : whole.parts)
    read(part);

  if (whole.parts.empty() || forms_[whole.parts[0]].kind != shape::cell)
    return;
  const model::cell_id holder = number_of(forms_[whole.parts[0]]);
  if (whole.kind == shape::within && whole.data.low == whole.data.high)
    mention({.kind = shape::within, .number = holder, .value = whole.data.low});
  if (whole.kind == shape::write || whole.kind == shape::equal)
    relate(holder, whole.parts[1]);
}

void guesser::relate(model::cell_id holder, form_id value) {
  forms_.spend(1);
  const form& given = forms_[value];
  if (given.kind == shape::constant)
    mention({.kind = shape::within, .number = holder, .value = given.data.low});
  if (given.kind == shape::cell && number_of(given) != holder)
    flows_.emplace(holder, number_of(given));
  if (given.kind == shape::cases)
    for (const normal_forms::alternative each : forms_.cases_of(value))
      relate(holder, each.value);
}

// A rule leans as its items do, and an item as the rules that mention it. A true symmetry turns each leaning
// into its opposite: so what it leaves in place does not lean, and partners lean equally far.
void guesser::spread_leanings() {
  // Enough for a process, what it synchronises with, and what that owns in turn.
  constexpr int last_round = 4;
  bool has_spread = true;
  for (int round = 1; round <= last_round && has_spread; ++round) {
    std::vector<std::int64_t> weights(leanings_.size());
    for (const std::vector<std::uint32_t>& mentioned : mentions_) {
      // Adding up costs far less than making a form.
      forms_.spend(1 + mentioned.size() / 8);
      std::int64_t of_rule = 0;
      for (const std::uint32_t each : mentioned)
        of_rule += std::clamp<std::int64_t>(leanings_[each].weight, -1, 1);
      for (const std::uint32_t each : mentioned)
        weights[each] += of_rule;
    }
    has_spread = false;
    for (std::size_t each = 0; each < weights.size(); ++each)
      if (leanings_[each].weight == 0 && weights[each] != 0) {
        leanings_[each] = {.round = round, .weight = weights[each]};
        has_spread = true;
      }
  }
}

// Items that lean equally far are paired in the order of their declarations.
bool guesser::pair_up(shape kind, pairing& pairs) const {
  std::vector<std::pair<leaning, std::uint32_t>> of_first;
  std::vector<std::pair<leaning, std::uint32_t>> of_second;
  for (const auto& [each, place] : items_) {
    const auto [round, weight] = leanings_[place];
    if (each.kind == kind && weight > 0)
      of_first.emplace_back(leaning{.round = round, .weight = weight}, each.number);
    if (each.kind == kind && weight < 0)
      of_second.emplace_back(leaning{.round = round, .weight = -weight}, each.number);
  }
  std::ranges::sort(of_first);
  std::ranges::sort(of_second);
  if (!std::ranges::equal(of_first, of_second, [](auto a, auto b) { return a.first == b.first; }))
    return false;
  for (std::size_t k = 0; k < of_first.size(); ++k)
    pairs.add(of_first[k].second, of_second[k].second);
  return true;
}

// A constant is an id if it leans in a cell, and does not lean the other way in the cell's partner. Then the
// cell holds ids, and so does every cell that its values flow to or from.
bool guesser::find_ids(exchange& guess) const {
  std::set<std::int64_t> ids;
  std::vector<model::cell_id> seeds;
  model::cell_id last_cell = 0;
  for (const auto& [each, place] : items_) {
    if (each.kind == shape::cell)
      last_cell = each.number;
    const std::int64_t weight = leanings_[place].weight;
    if (each.kind != shape::within || weight == 0)
      continue;
    const auto mirrored =
        items_.find({.kind = each.kind, .number = guess.cells(each.number), .value = each.value});
    if (mirrored != items_.end() && leanings_[mirrored->second].weight == -weight)
      continue;
    ids.insert(each.value);
    seeds.push_back(each.number);
    if (weight > 0)
      guess.ids.first = each.value;
  }
  if (ids.empty())
    return true;
  if (ids.erase(guess.ids.first) == 0 || ids.size() != 1)
    return false;
  guess.ids.second = *ids.begin();

  forms_.spend(flows_.size() + last_cell);
  boost::disjoint_sets_with_storage<> connected(last_cell + 1);
  for (const auto& [from, to] : flows_)
    connected.union_set(from, to);
  for (const model::cell_id seed : seeds)
    connected.union_set(seed, seeds.front());
  for (model::cell_id cell = 0; cell <= last_cell; ++cell)
    if (connected.find_set(cell) == connected.find_set(seeds.front()))
      guess.id_cells.insert(cell);
  return true;
}

std::optional<exchange> guesser::exchange_of(const model::process& first, const model::process& second) {
  forms_.spend(items_.size());
  leanings_.assign(items_.size(), {});
  leanings_[items_.at({.kind = shape::cell, .number = first.at})].weight = 1;
  leanings_[items_.at({.kind = shape::cell, .number = second.at})].weight = -1;
  spread_leanings();
  exchange guess;
  if (pair_up(shape::cell, guess.cells) && pair_up(shape::clock, guess.clocks) &&
      pair_up(shape::channel, guess.channels) && find_ids(guess))
    return guess;
  return std::nullopt;
}

} // namespace tdmacheck::explore::symmetry
