#include "protocols/gmac/story/description.hpp"

#include "protocol/constraint_trial.hpp"
#include "protocols/gmac/constraints.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

std::string clocks_text(const timing& time) {
  if (!time.mixed)
    return fmt::format("min:max {}:{} (±{:.6g} ppm)", time.min, time.max, ppm_of({time.min, time.max}));
  const auto [best, worst] = std::ranges::minmax(*time.mixed, {}, ppm_of);
  return fmt::format("crystals from ±{:.6g} to ±{:.6g} ppm", ppm_of(best), ppm_of(worst));
}

std::string timing_text(const configuration& config) {
  const timing& time = config.time;
  std::string text = fmt::format("frame {} slots ({} active), k0 {}, guard {}, tail {}, {}", time.frame,
                                 time.active, length_text(time.k0, config), length_text(time.guard, config),
                                 length_text(time.tail, config), clocks_text(time));
  if (config.clock)
    text += ", clock " + config.clock->text() + " Hz";
  return text;
}

std::string losses_text(const configuration& config) {
  const std::int64_t losses = config.faults.losses;
  std::string text = "no message is lost";
  if (losses > 0)
    text = fmt::format("at most {} {} missed in the whole run", counted(losses, "reception"),
                       losses == 1 ? "is" : "are");
  if (const auto weak = std::ssize(config.graph().weak_arcs()); weak > 0)
    text += fmt::format(", beside any number in {} of links", counted(weak, "weak direction"));
  return text;
}

void add_constraints(document::result& out, const configuration& config, const document::demand& wanted) {
  const protocol::constraint_set& published = clique_constraints();
  const std::vector<protocol::constraint_value> values = published.evaluate(constants_of(config));
  if (wanted.data)
    for (std::size_t k = 0; k < values.size(); ++k)
      out.data()["constraints"][lower_case(published.names()[k])] = protocol::data_of(values[k]);
  if (!wanted.prose)
    return;
  out.add_sentence(
      fmt::format("The published constraints for a clique, with M = {} slots, in the unit of min and max:",
                  longest_gap(config)));
  out.continue_with(protocol::table_of(published, values));
  if (config.graph().size() == 2 && !values.front().holds)
    out.continue_with(document::passage().add("With two nodes C1 is not necessary.", 1));
}

void add_components(document::result& out, const topology& graph, const document::demand& wanted) {
  constexpr std::size_t most_named = 60;
  const std::vector<std::vector<node_id>> components = graph.components();
  if (wanted.data)
    for (const std::vector<node_id>& part : components)
      out.data()["components"].push_back(graph.names_of(part));
  if (!wanted.prose || components.size() == 1)
    return;
  document::passage text;
  text.add(fmt::format("The network is disconnected. Its {} components do not synchronise with each other:",
                       components.size()));
  for (const std::vector<node_id>& part : components)
    text.add(
        fmt::format("{}: {}", counted(std::ssize(part), "node"), enumerate(graph.names_of(part), most_named)),
        1);
  out.add(std::move(text));
}

} // namespace

std::vector<std::string> assumptions_of(const configuration& config) {
  return {losses_text(config),
          config.graph().is_symmetric() ? "the links are fixed and symmetric"
                                        : "the links are fixed, and some work one way only",
          "all nodes start synchronised",
          config.faults.failure ? "at most one node fails, for good" : "no node fails"};
}

double duty_cycle(const timing& time) {
  return static_cast<double>(time.active) / static_cast<double>(time.frame);
}

std::string duty_cycle_text(const timing& time) { return fmt::format("{:.3g}%", 100 * duty_cycle(time)); }

ticks radio_on_ticks(const timing& time) { return time.active * time.k0; }

void describe(document::result& out, const configuration& config) {
  describe_without_slots(out, config);
  out.add_fact("Radio",
               fmt::format("a duty cycle of {}: on for {} a frame, in the active slots",
                           duty_cycle_text(config.time), length_text(radio_on_ticks(config.time), config)));
  out.data()["duty_cycle"] = duty_cycle(config.time);
}

void describe_without_slots(document::result& out, const configuration& config) {
  const topology& graph = config.graph();
  out.add_fact("Network", fmt::format("{}: {}, {}", graph.description(), counted(graph.size(), "node"),
                                      counted(graph.link_count(), "link")));
  out.add_fact("Timing", timing_text(config));
  if (out.wanted.data)
    out.data()["config"] = to_json(config);
  if (!out.wanted.review)
    return;
  // The digest is of what the files said, and not of where they lay.
  document::value inputs = to_json(config);
  if (!graph.built_in)
    inputs.erase("topology");
  out.inputs += inputs.dump(-1, ' ', false, document::value::error_handler_t::replace) + "\n";
}

void add_structure(document::result& out, const configuration& config, const document::demand& wanted) {
  const topology& graph = config.graph();
  if (wanted.data) {
    out.data()["nodes"] = graph.size();
    out.data()["links"] = graph.link_count();
    if (!out.data().contains("recovery_frames"))
      out.data()["recovery_frames"] = nullptr;
  }
  if (graph.is_clique() && config.is_ideal())
    add_constraints(out, config, wanted);
  add_components(out, graph, wanted);
}

} // namespace tdmacheck::gmac
