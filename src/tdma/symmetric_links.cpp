#include "support/cell_numbers.hpp"
#include "support/text.hpp"
#include "tdma/topology_file.hpp"

#include <algorithm>

namespace tdmacheck::tdma {
namespace {

constexpr int ratio_places = 20;
constexpr wide whole = power_of_ten(ratio_places);

/// A fraction or a percentage, in units of 1/whole.
std::optional<wide> ratio_of(std::string_view text) {
  const bool percent = text.ends_with('%');
  std::string number = with_decimal_point(trim(text.substr(0, text.size() - (percent ? 1 : 0))));
  // A float printed in full can pass 18 places, which is finer than any threshold and so changes no
  // comparison.
  if (number.starts_with("0.") && number.find_first_not_of("0123456789", 2) == std::string::npos)
    number.resize(std::min<std::size_t>(number.size(), 20));
  const std::optional<decimal> value = parse_decimal(number);
  if (!value || value->digits < 0)
    return std::nullopt;
  return value->in_places(percent ? ratio_places - 2 : ratio_places);
}

std::vector<const drawn_graph::arc*> good_arcs(const drawn_graph& graph, const setting* threshold) {
  if (threshold == nullptr && !graph.ratio_key.empty())
    throw input_error(
        "{}: the file has delivery ratios; say from which ratio on a link counts, as in --threshold 0.5",
        graph.file);
  const std::optional<wide> least = threshold != nullptr ? ratio_of(threshold->text) : 0;
  if (!least || *least > whole)
    threshold->refuse("expected a delivery ratio from 0 to 1, or from 0% to 100%");
  std::vector<const drawn_graph::arc*> good;
  std::map<link, bool> judged;
  for (const drawn_graph::arc& a : graph.arcs) {
    if (threshold == nullptr) {
      good.push_back(&a);
      continue;
    }
    const std::optional<wide> ratio = ratio_of(a.ratio);
    const std::string name = fmt::format("{}: the link from {} to {}", graph.where(a.line),
                                         graph.names[a.from], graph.names[a.to]);
    if (!ratio || *ratio > whole)
      throw input_error(
          "{} has '{}' where --threshold needs a delivery ratio from 0 to 1, or a percentage marked with %",
          name, a.ratio);
    if (judged.try_emplace({a.from, a.to}, *ratio >= *least).first->second != (*ratio >= *least))
      throw input_error("{} is listed both above and below the threshold", name);
    if (*ratio >= *least)
      good.push_back(&a);
  }
  return good;
}

} // namespace

std::vector<link> symmetric_links(const drawn_graph& graph, const settings& given, notes& remarks) {
  const setting* choice = given.find("one-way");
  const bool mirror = choice != nullptr && choice->choice({"drop", "mirror"}) == 1;
  std::vector<link> links;
  std::vector<link> arcs;
  for (const drawn_graph::arc* a : good_arcs(graph, given.find("threshold")))
    (a->directed ? arcs : links).emplace_back(a->from, a->to);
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

} // namespace tdmacheck::tdma
