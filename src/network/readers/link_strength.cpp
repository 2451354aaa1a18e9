#include "network/flags.hpp"
#include "network/readers/readers.hpp"
#include "network/readers/vocabulary.hpp"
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
  const std::optional<scaled_number> number = scaled_fraction(text, ratio_places);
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

std::int64_t least_ratio(const setting& threshold) {
  const std::optional<std::int64_t> least = ratio_of(threshold.text, true);
  if (!least)
    threshold.refuse("expected a delivery ratio from 0 to 1, or from 0% to 100%");
  return *least;
}

/// Without a threshold every link counts, so no value may speak against that.
void check_no_ratios(raw_graph& graph) {
  if (const field* ratios = graph.fields.find(role::ratio))
    throw input_error(
        "{}: {} has delivery ratios; say from which ratio on a link counts, as in --threshold 0.5",
        graph.file, ratios->description());
  if (const field* weights = graph.fields.find(role::weight))
    check_weights_idle(graph, *weights);
  graph.fields.leave_unused(role::weight);
}

void choose_measure(raw_graph& graph) {
  graph.measure = role::weight;
  if (graph.fields.find(role::ratio) != nullptr) {
    graph.measure = role::ratio;
    graph.fields.leave_unused(role::weight);
  }
}

/// `user` is what needs the ratio.
std::int64_t delivery_ratio(const raw_graph& graph, const raw_graph::arc& a, std::string_view user) {
  const std::string_view text = a.values[graph.measure.value()];
  if (text.empty())
    throw input_error("{} has no delivery ratio, which {} needs", graph.mention(a), user);
  const std::optional<std::int64_t> ratio = ratio_of(text, false);
  if (!ratio)
    throw input_error(
        "{} has '{:.40}' where {} needs a delivery ratio from 0 to 1, or a percentage marked with %",
        graph.mention(a), text, user);
  return *ratio;
}

std::vector<strength> by_delivery(raw_graph& graph) {
  choose_measure(graph);
  std::vector<strength> strengths;
  for (const raw_graph::arc& a : graph.arcs) {
    const std::string_view text = a.values[role::ratio];
    // A ratio that is only rounded to 0 still delivers.
    if (!text.empty() && delivery_ratio(graph, a, "the risk") == 0 && ratio_of(text, true))
      strengths.push_back(strength::absent);
    else
      strengths.push_back(strength::firm);
  }
  return strengths;
}

/// By the links' ratios, or else their weights.
std::vector<strength> by_threshold(raw_graph& graph, const setting& threshold,
                                   const setting* weak_threshold) {
  const std::int64_t least_firm = least_ratio(threshold);
  std::int64_t least_weak = least_firm;
  if (weak_threshold != nullptr) {
    least_weak = least_ratio(*weak_threshold);
    if (least_weak > least_firm)
      weak_threshold->refuse("this is above {}, but weak links are those below the threshold",
                             threshold.label());
  }
  choose_measure(graph);
  std::vector<strength> strengths;
  for (const raw_graph::arc& a : graph.arcs) {
    std::int64_t ratio = whole;
    if (!graph.lossless)
      ratio = delivery_ratio(graph, a, "--threshold");
    if (ratio >= least_firm)
      strengths.push_back(strength::firm);
    else if (ratio >= least_weak)
      strengths.push_back(strength::weak);
    else
      strengths.push_back(strength::absent);
  }
  return strengths;
}

bool is_marked_weak(const raw_graph& graph, const raw_graph::arc& a) {
  const std::string_view mark = a.values[role::weak];
  if (mark.empty())
    return false;
  const std::optional<bool> weak = truth_of(mark);
  if (!weak)
    throw input_error("{} has '{:.40}' for {}; write true, yes or 1, or false, no or 0", graph.mention(a),
                      mark, graph.fields.find(role::weak)->description());
  return *weak;
}

} // namespace

std::optional<scaled_number> scaled_fraction(std::string_view text, int places) {
  if (text.ends_with('%')) {
    text.remove_suffix(1);
    places -= 2;
  }
  return scaled(trim(text), places);
}

bool counts_every_delivering_link(const raw_graph& graph, const settings& given) {
  return given.is_set(every_delivering_key) && given.find("threshold") == nullptr &&
         graph.fields.find(role::ratio) != nullptr;
}

std::vector<strength> strengths_of(raw_graph& graph, const settings& given) {
  std::vector<strength> strengths(graph.arcs.size(), strength::firm);
  if (const setting* threshold = given.find("threshold"))
    strengths = by_threshold(graph, *threshold, given.find("weak-threshold"));
  else if (counts_every_delivering_link(graph, given))
    strengths = by_delivery(graph);
  else
    check_no_ratios(graph);
  // A mark outweighs a ratio, since a weak link covers both a firm one and none.
  for (std::size_t k = 0; k < graph.arcs.size(); ++k)
    if (graph.arcs[k].distant || is_marked_weak(graph, graph.arcs[k]))
      strengths[k] = strength::weak;
  return strengths;
}

} // namespace tdmacheck::network
