#include "network/readers/readers.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::network {
namespace {

/// What to do with one-way links. The first three are in the order of the flag's words.
enum class treatment : std::uint8_t { keep, drop, mirror, refuse };

treatment treatment_of(const settings& given) {
  if (const setting* choice = given.find("one-way"))
    return static_cast<treatment>(choice->choice({"keep", "drop", "mirror"}));
  return treatment::refuse;
}

/// One direction of one of the file's links.
struct direction {
  arc ends;
  strength grade;
  /// Its place among the file's links.
  std::uint32_t listed;
};

void check_alike(const direction& first, const direction& repeated, const raw_graph& graph,
                 const settings& given) {
  if (first.grade == repeated.grade)
    return;
  const std::string mention = graph.mention(graph.arcs[repeated.listed]);
  if (first.grade == strength::weak || repeated.grade == strength::weak)
    throw input_error("{} is listed both as weak and as not weak", mention);
  if (counts_every_delivering_link(graph, given))
    throw input_error("{} is listed with different delivery ratios, of which one is 0; keep one", mention);
  throw input_error("{} is listed both above and below the threshold", mention);
}

/// Sorted by their ends, each once.
std::vector<direction> directions_of(const raw_graph& graph, std::span<const strength> strengths,
                                     const settings& given) {
  std::vector<direction> all;
  all.reserve(2 * graph.arcs.size());
  for (std::uint32_t k = 0; k < graph.arcs.size(); ++k) {
    const raw_graph::arc& a = graph.arcs[k];
    all.push_back({.ends = {.sender = a.from, .listener = a.to}, .grade = strengths[k], .listed = k});
    if (!a.directed)
      all.push_back({.ends = {.sender = a.to, .listener = a.from}, .grade = strengths[k], .listed = k});
  }
  std::ranges::sort(all, {}, [](const direction& each) { return std::pair(each.ends, each.listed); });
  for (std::size_t k = 1; k < all.size(); ++k)
    if (all[k].ends == all[k - 1].ends)
      check_alike(all[k - 1], all[k], graph, given);
  const auto same_ends = [](const direction& a, const direction& b) { return a.ends == b.ends; };
  all.erase(std::unique(all.begin(), all.end(), same_ends), all.end());
  return all;
}

strength strength_of(arc wanted, std::span<const direction> directions) {
  const auto found = std::ranges::lower_bound(directions, wanted, {}, &direction::ends);
  if (found == directions.end() || found->ends != wanted)
    return strength::absent;
  return found->grade;
}

void report_one_way(std::span<const arc> one_way, treatment chosen, const raw_graph& graph, notes& remarks) {
  if (one_way.empty())
    return;
  std::vector<std::string> named;
  for (const arc each : one_way)
    named.push_back(graph.names[each.sender] + " -> " + graph.names[each.listener]);
  const auto listed = [&](std::size_t most) {
    return fmt::format("{} ({})", counted(std::ssize(named), "one-way link"), enumerate(named, most));
  };
  // Those that are kept change nothing that the user would have to review.
  constexpr std::size_t most_kept = 8;
  constexpr std::size_t most_changed = 100;
  switch (chosen) {
  case treatment::keep: remarks.push_back(fmt::format("Kept {}.", listed(most_kept))); return;
  case treatment::drop: remarks.push_back(fmt::format("Dropped {}.", listed(most_changed))); return;
  case treatment::mirror: remarks.push_back(fmt::format("Mirrored {}.", listed(most_changed))); return;
  case treatment::refuse:
    throw input_error(
        "{}: the network has {}; give --one-way keep to check it as it is, or make it symmetric "
        "with --one-way drop or --one-way mirror",
        graph.file, listed(most_changed));
  }
}

} // namespace

// Where links are made symmetric, one that is weak in either direction is weak in both. That allows every run
// which the link would allow if its weak direction were firm, or absent, before it is dropped or mirrored.
chosen_arcs choose_arcs(const raw_graph& graph, std::span<const strength> strengths, const settings& given,
                        notes& remarks) {
  const treatment chosen = treatment_of(given);
  const bool symmetric = chosen == treatment::drop || chosen == treatment::mirror;
  const std::vector<direction> directions = directions_of(graph, strengths, given);
  chosen_arcs result;
  const auto add = [&](arc added, bool weak) {
    result.all.push_back(added);
    if (weak)
      result.weak.push_back(added);
  };
  std::vector<arc> one_way;
  for (const direction& each : directions) {
    if (each.grade == strength::absent)
      continue;
    const arc reverse{.sender = each.ends.listener, .listener = each.ends.sender};
    strength back = each.grade;
    if (graph.arcs[each.listed].directed)
      back = strength_of(reverse, directions);
    const bool weak = each.grade == strength::weak || (symmetric && back == strength::weak);
    if (back != strength::absent) {
      add(each.ends, weak);
      continue;
    }
    one_way.push_back(each.ends);
    if (chosen != treatment::drop)
      add(each.ends, weak);
    if (chosen == treatment::mirror)
      add(reverse, weak);
  }
  report_one_way(one_way, chosen, graph, remarks);
  return result;
}

} // namespace tdmacheck::network
