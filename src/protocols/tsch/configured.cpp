#include "protocols/tsch/configured.hpp"

#include "protocols/tsch/automata/automata.hpp"
#include "protocols/tsch/automata/zone_engine.hpp"
#include "protocols/tsch/runs/configuration_data.hpp"
#include "protocols/tsch/runs/violation.hpp"
#include "protocols/tsch/sampling/summary.hpp"
#include "protocols/tsch/story/listening.hpp"
#include "protocols/tsch/story/margins.hpp"
#include "protocols/tsch/story/overview.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::tsch {
namespace {

/// What the files said, and not where they lay.
std::string identity_of(const configuration& config) {
  document::value inputs = to_json(config);
  if (!config.graph().built_in)
    inputs.erase("topology");
  return inputs.dump(-1, ' ', false, document::value::error_handler_t::replace) + "\n";
}

} // namespace

protocol::configuration_ref configured::with(const settings& given, notes& remarks) const {
  std::shared_ptr<const layout> net = values_.config.net;
  if (const setting* nodes = given.find("nodes");
      nodes != nullptr && nodes->number().digits != net->graph.size())
    net = resolve_layout(given, remarks);
  return std::make_shared<configured>(resolve_deployment(given, std::move(net), remarks));
}

std::optional<std::string> configured::broken_rule() const { return tsch::broken_rule(values_); }

std::shared_ptr<const survey> configured::offsets(const budget& limits) const {
  if (!offsets_.load())
    offsets_ = std::make_shared<const survey>(survey_of(values_.config, limits));
  return offsets_;
}

std::shared_ptr<const survey> configured::offsets_if_known(const budget& limits) const try {
  return offsets(limits);
} catch (const limit_reached&) {
  return nullptr;
}

protocol::finding configured::check_by_game(const budget& limits) const {
  const tsch::configuration& config = values_.config;
  protocol::finding found{.used = protocol::engine::messages};
  try {
    const std::shared_ptr<const survey> known = offsets(limits);
    if (known->fits(config.window())) {
      found.answer = verdict::safe;
      found.basis = "the exact worst offset of every link fits the window";
      return found;
    }
    found.run = std::make_shared<violation>(violating_run(config, *known, limits), limits);
    found.answer = verdict::unsafe;
    found.basis = "a run that passed the replayer";
  } catch (const limit_reached& limit) {
    found.basis = limit.what();
  }
  return found;
}

protocol::finding configured::check(const protocol::check_options& options, const budget& limits) const {
  protocol::finding found;
  if (options.chosen == protocol::engine::zones)
    found = check_on_zones(values_.config, options.search, limits);
  else
    found = check_by_game(limits);
  if (found.answer == verdict::unknown)
    return found;
  if (const std::shared_ptr<const survey> known = offsets_if_known(limits))
    found.measures = {microseconds(known->widest(), values_.config)};
  return found;
}

protocol::automata configured::as_automata() const { return automata_of(values_.config); }

std::string configured::exported(protocol::checker to, const budget& limits) const {
  return protocol::exported(shipped_model(), as_automata(), to, limits);
}

protocol::sweep_point configured::as_sweep_point() const {
  return {.values = {values_.config.graph().size()}};
}

std::string configured::grid_identity(const settings& /*given*/) const {
  std::string text = identity_of(values_.config);
  if (values_.base != nullptr)
    text += values_.base->name;
  // A node's own value stays where the others' are swept.
  const topology& graph = values_.config.graph();
  for (node_id node = 0; node < graph.ppm.size(); ++node)
    if (graph.ppm[node])
      text += fmt::format(" {}:{}", node, graph.ppm[node]->text());
  const network::sync_periods& periods = values_.config.net->own_periods;
  for (node_id node = 0; node < periods.size(); ++node)
    if (const std::optional<network::sync_period>& own = periods[node])
      text += fmt::format(" {}/{}{}", node, own->amount.text(), own->in_seconds ? "s" : "");
  return text;
}

bool configured::is_quick_to_check(const protocol::check_options& options) const {
  constexpr node_id most_nodes = 100;
  return options.chosen != protocol::engine::zones && values_.config.graph().size() <= most_nodes;
}

void configured::describe_network(document::result& out, bool in_detail) const {
  constexpr document::audience reviewer = document::audience::reviewer;
  out.add_fact("topology", values_.config.graph().description(), reviewer);
  if (values_.base != nullptr)
    out.add_fact("preset", values_.base->name, reviewer);
  if (in_detail)
    add_sources(out, *values_.config.net);
}

std::string configured::meaning_of(verdict answer) const {
  if (answer == verdict::safe)
    return "every frame begins inside its listener's receive window";
  return "a frame can begin outside its listener's receive window";
}

std::vector<std::string> configured::assumptions() const {
  std::vector<std::string> assumed{"all nodes have joined and start synchronised",
                                   "a node follows only the given time sources, at least once a period",
                                   "adaptive synchronisation takes nothing off the drift"};
  if (values_.config.net->checked == layout::checked_links::sources)
    assumed.emplace_back("only the links to time sources must hold");
  return assumed;
}

void configured::describe(document::result& out) const {
  tsch::describe(out, values_);
  add_idle_listening(out, values_);
  if (out.wanted.data)
    out.data()["config"] = to_json(values_.config);
  if (out.wanted.review)
    out.inputs += identity_of(values_.config);
}

void configured::add_structure(document::result& out, const document::demand& wanted) const {
  if (!wanted.data)
    return;
  const layout& net = *values_.config.net;
  out.data()["nodes"] = net.graph.size();
  out.data()["links"] = net.links.size();
  out.data()["depth"] = std::ranges::max(net.depth);
}

void configured::add_margins(document::result& out, const protocol::finding& found,
                             const document::demand& wanted, const budget& limits) const {
  if (found.answer == verdict::unknown && !offsets_.load()) // It would meet the same limit again.
    return;
  if (const std::shared_ptr<const survey> known = offsets_if_known(limits))
    tsch::add_margins(out, values_.config, *known, wanted);
}

void configured::add_simulation(document::result& out, const settings& given, const budget& limits) const {
  tsch::add_simulation(out, values_.config, offsets_.load().get(), given, limits);
}

void configured::add_picture(document::result& out, const protocol::picture_request& known,
                             const budget& limits) const {
  std::shared_ptr<const survey> margins;
  if (known.with_margins)
    margins = offsets_if_known(limits);
  std::vector<drawing::failed_link> failed;
  for (const auto& [run, where] : known.violations)
    if (const auto* own = dynamic_cast<const violation*>(run.get()))
      failed.push_back({.way = {own->run().miss.sender, own->run().miss.listener}, .where = where});
  add_overview(out, values_.config, margins.get(), failed);
}

} // namespace tdmacheck::tsch
