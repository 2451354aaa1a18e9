#include "network/readers/readers.hpp"
#include "support/cell_numbers.hpp"
#include "support/text.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>

namespace tdmacheck::network {
namespace {

constexpr int ratio_places = 18;
constexpr auto whole = static_cast<std::int64_t>(power_of_ten(ratio_places));

/// A fraction or a percentage from 0 to 1, in units of 1/whole. Rounding it down changes no comparison with a
/// threshold, which must be `exact`.
std::optional<std::int64_t> ratio_of(std::string_view text, bool exact) {
  int places = ratio_places;
  if (text.ends_with('%')) {
    text.remove_suffix(1);
    places -= 2;
  }
  const std::optional<scaled_number> number = scaled(trim(text), places);
  if (!number || (exact && !number->exact))
    return std::nullopt;
  const std::optional<std::int64_t> ratio = parse_integer(number->digits);
  if (!ratio || *ratio < 0 || *ratio > whole)
    return std::nullopt;
  return ratio;
}

bool has_cycle(const raw_graph& graph) {
  boost::disjoint_sets_with_storage<> parts(graph.nodes.size());
  for (const raw_graph::arc& a : graph.arcs) {
    if (parts.find_set(a.from) == parts.find_set(a.to))
      return true;
    parts.union_set(a.from, a.to);
  }
  return false;
}

/// A weight may be a length, but also a ratio, a cost or a flag by which a link is none. It cannot be that
/// where all links have the same, or where weights above 1 are on a tree, which needs every link.
void check_weights_idle(const raw_graph& graph, const field& weights) {
  bool alike = true;
  bool some_above_one = false;
  bool all_whole = true;
  const raw_graph::arc* first = nullptr;
  for (const raw_graph::arc& a : graph.arcs) {
    const std::string_view weight = a.values[role::weight];
    if (weight.empty())
      continue;
    const std::optional<scaled_number> number = scaled(weight, ratio_places);
    if (!number || number->digits == "0" || number->digits.starts_with('-'))
      graph.fields.refuse(weights, weight, a.line);
    if (first == nullptr)
      first = &a;
    alike = alike && weight == first->values[role::weight];
    some_above_one = some_above_one || !ratio_of(weight, false);
    all_whole = all_whole && parse_integer(weight);
  }
  if (first == nullptr)
    return;
  const bool may_be_nodes = !weights.named && all_whole && some_above_one;
  const bool all_one = alike && ratio_of(first->values[role::weight], false) == whole;
  if (may_be_nodes || !(all_one || (some_above_one && (alike || !has_cycle(graph)))))
    graph.fields.refuse(weights, first->values[role::weight], first->line);
}

/// Those that reach the threshold, by their ratios or else their weights.
std::vector<const raw_graph::arc*> good_arcs(raw_graph& graph, const setting* threshold) {
  const field* ratios = graph.fields.find(role::ratio);
  const field* weights = graph.fields.find(role::weight);
  std::vector<const raw_graph::arc*> good;
  if (threshold == nullptr) {
    if (ratios != nullptr)
      throw input_error(
          "{}: {} has delivery ratios; say from which ratio on a link counts, as in --threshold 0.5",
          graph.file, ratios->description());
    if (weights != nullptr)
      check_weights_idle(graph, *weights);
    graph.fields.leave_unused(role::weight);
    for (const raw_graph::arc& a : graph.arcs)
      good.push_back(&a);
    return good;
  }
  const std::optional<std::int64_t> least = ratio_of(threshold->text, true);
  if (!least)
    threshold->refuse("expected a delivery ratio from 0 to 1, or from 0% to 100%");
  if (ratios != nullptr)
    graph.fields.leave_unused(role::weight);
  const role measure = ratios != nullptr ? role::ratio : role::weight;
  const auto name = [&](const raw_graph::arc& a) {
    return fmt::format("{}: the link from {} to {}", graph.fields.where(a.line), graph.names[a.from],
                       graph.names[a.to]);
  };
  std::vector<link> bad;
  for (const raw_graph::arc& a : graph.arcs) {
    if (a.values[measure].empty())
      throw input_error("{} has no delivery ratio, which --threshold needs", name(a));
    const std::optional<std::int64_t> ratio = ratio_of(a.values[measure], false);
    if (!ratio)
      throw input_error("{} has '{:.40}' where --threshold needs a delivery ratio from 0 to 1, or a "
                        "percentage marked with %",
                        name(a), a.values[measure]);
    if (*ratio >= *least) {
      good.push_back(&a);
      continue;
    }
    bad.emplace_back(a.from, a.to);
    if (!a.directed)
      bad.emplace_back(a.to, a.from);
  }
  std::ranges::sort(bad);
  for (const raw_graph::arc* a : good)
    if (std::ranges::binary_search(bad, link{a->from, a->to}))
      throw input_error("{} is listed both above and below the threshold", name(*a));
  return good;
}

} // namespace

std::vector<link> symmetric_links(raw_graph& graph, const settings& given, notes& remarks) {
  const setting* choice = given.find("one-way");
  const bool mirror = choice != nullptr && choice->choice({"drop", "mirror"}) == 1;
  std::vector<link> links;
  std::vector<link> arcs;
  for (const raw_graph::arc* a : good_arcs(graph, given.find("threshold")))
    if (a->directed)
      arcs.emplace_back(a->from, a->to);
    else
      links.emplace_back(a->from, a->to);
  if (arcs.empty())
    return links;

  for (const auto& [a, b] : links)
    arcs.insert(arcs.end(), {{a, b}, {b, a}});
  std::ranges::sort(arcs);
  arcs.erase(std::unique(arcs.begin(), arcs.end()), arcs.end());
  std::vector<std::string> one_way;
  for (const auto& [from, to] : arcs) {
    const bool answered = std::ranges::binary_search(arcs, link{to, from});
    if (!answered)
      one_way.push_back(graph.names[from] + " -> " + graph.names[to]);
    if (answered || mirror)
      links.emplace_back(from, to);
  }
  if (one_way.empty())
    return links;
  const std::string listed =
      fmt::format("{} ({})", counted(std::ssize(one_way), "one-way link"), enumerate(one_way, 100));
  if (choice == nullptr)
    throw input_error("{}: the protocol's model has only symmetric links, but there {} {}; choose --one-way "
                      "drop or --one-way mirror",
                      graph.file, one_way.size() == 1 ? "is" : "are", listed);
  remarks.push_back(fmt::format("{} {}.", mirror ? "Mirrored" : "Dropped", listed));
  return links;
}

} // namespace tdmacheck::network
