#include "protocols/gmac/story/faults.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

std::string survival_text(std::optional<bool> survives, std::string_view fault, std::string_view flag) {
  if (!survives)
    return fmt::format("{} was not tried, for its cost (see {})", fault, flag);
  if (*survives)
    return fmt::format("the bounds survive {}", fault);
  return fmt::format("the bounds do not survive {} (see {})", fault, flag);
}

document::value as_data(std::optional<bool> truth) {
  if (!truth)
    return nullptr;
  return *truth;
}

} // namespace

void add_recovery(document::result& out, const configuration& config, const lineage::survey& bounds) {
  const std::optional<std::int64_t> frames = bounds.longest_walk_frames;
  if (!frames) {
    out.add_fact("Recovery",
                 "none is shown, since weak links or a failure can keep two nodes apart for any time");
    return;
  }
  out.data()["recovery_frames"] = *frames;
  out.add_fact("Recovery",
               fmt::format("it also holds with up to {} missed in any {} in a row",
                           counted(config.faults.losses, "reception"), counted(*frames, "frame")));
}

void add_survival(document::result& out, const configuration& config, const budget& limits) {
  // Nobody asked for this, so it may cost only about a hundredth of a second more than a forest does.
  constexpr std::uint64_t most_positions = 100'000;
  const auto [loss, failure] = lineage::survival_of(config, most_positions, limits);
  out.add_fact("Faults", survival_text(loss, "one lost message", "--losses 1") + "; " +
                             survival_text(failure, "one failure", "--failures 1"));
  out.data()["survives"] = {{"one_loss", as_data(loss)}, {"one_failure", as_data(failure)}};
}

void add_critical_nodes(document::result& out, const topology& graph, const lineage::critical_nodes& found) {
  const std::vector<std::string> certain = graph.names_of(found.certain);
  const std::vector<std::string> undecided = graph.names_of(found.undecided);
  out.data()["critical_nodes"] = certain;
  if (!undecided.empty())
    out.data()["undecided_nodes"] = undecided;

  std::string text;
  if (certain.size() == graph.size())
    text = "every node";
  else if (!certain.empty())
    text = fmt::format("{} whose failure is unsafe: {}", counted(std::ssize(certain), "node"),
                       enumerate(certain, certain.size()));
  else
    text = undecided.empty() ? "no node" : "no node is known to be";
  if (!undecided.empty())
    text += "; undecided: " + enumerate(undecided);
  out.add_fact("Critical", std::move(text));
}

} // namespace tdmacheck::gmac
