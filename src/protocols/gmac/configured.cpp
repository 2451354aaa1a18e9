#include "protocols/gmac/configured.hpp"

#include "protocols/gmac/automata/automata.hpp"
#include "protocols/gmac/check.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "protocols/gmac/pictures/network_picture.hpp"
#include "protocols/gmac/story/description.hpp"
#include "protocols/gmac/story/margins.hpp"
#include "protocols/gmac/story/violation.hpp"
#include "protocols/gmac/sweeping.hpp"

#include <cassert>

namespace tdmacheck::gmac {

using protocol::configuration_ref;

configuration_ref configured::with(const settings& given, notes& remarks) const {
  std::shared_ptr<const layout> net = values_.net;
  if (const setting* nodes = given.find("nodes");
      nodes != nullptr && nodes->number().digits != net->graph.size())
    net = resolve_layout(given, remarks);
  return std::make_shared<configured>(resolve_timing(given, std::move(net), remarks));
}

configuration_ref configured::with_value(std::string_view name, decimal value) const {
  gmac::configuration changed = values_;
  if (name == "ppm")
    set_tolerance(changed.time, value, changed.graph().ppm);
  else if (name == "losses")
    changed.faults.losses = value.digits;
  else if (name == "guard")
    changed.time.guard = value.digits;
  else if (name == "tail")
    changed.time.tail = value.digits;
  else if (name == "frame")
    changed.time.frame = value.digits;
  else
    throw std::logic_error("the parameter is not monotone");
  return std::make_shared<configured>(std::move(changed));
}

std::int64_t configured::least_value_of(std::string_view name) const {
  if (name == "frame")
    return values_.time.active;
  return name == "ppm" || name == "losses" ? 0 : 1;
}

protocol::valid_values configured::values_of(std::string_view name, int places) const {
  assert(!broken_rule());
  const timing& time = values_.time;
  protocol::valid_values valid{.first = least_value_of(name)};
  if (name == "ppm") {
    valid.last = static_cast<std::int64_t>(power_of_ten(ppm_digits + places)) - 1;
  } else if (name == "losses") {
    valid.last = max_losses;
  } else if (name == "frame") {
    valid.last = std::min(max_frame, max_frame_ticks / time.k0);
  } else if (name == "tail") {
    valid.last = time.k0 - time.guard - shortest_message;
  } else {
    valid.last = time.k0 - time.tail - shortest_message;
    if (const lineage::guard_range proved = lineage::survey_of(values_, lineage::detail::verdict, {}).guards;
        !proved.empty())
      valid.promising = proved.smallest;
  }
  return valid;
}

std::optional<std::string> configured::broken_rule() const {
  return gmac::broken_rule(values_.time, *values_.net);
}

protocol::finding configured::check(const protocol::check_options& options, const budget& limits) const {
  check_result found = gmac::check(values_, options, limits);
  protocol::finding result{.answer = found.answer,
                           .used = found.used,
                           .basis = std::move(found.basis),
                           .zones = found.zones,
                           .affects = found.affects};
  if (found.counterexample)
    result.run = std::make_shared<violating_run>(std::move(*found.counterexample));
  return result;
}

protocol::automata configured::as_automata() const { return automata_of(values_, shipped_model()); }

protocol::automata configured::as_automata_in(const protocol::model_file& copy) const {
  return automata_of(values_, copy);
}

std::vector<std::string> configured::assumptions_in_a_copy() const { return faults_set_by(values_); }

std::string configured::exported(protocol::checker to, const budget& limits) const {
  return gmac::exported(values_, to, limits);
}

protocol::sweep_point configured::as_sweep_point() const { return sweep_point_of(values_); }

std::string configured::grid_identity(const settings& given) const {
  return gmac::grid_identity(values_, given);
}

bool configured::is_quick_to_check(const protocol::check_options& options) const {
  constexpr node_id most_nodes = 100;
  return options.chosen != protocol::engine::zones && values_.graph().size() <= most_nodes;
}

void configured::describe_network(document::result& out, bool in_detail) const {
  out.add_fact("topology", values_.graph().description(), document::audience::reviewer);
  if (in_detail)
    add_slots_fact(out, *values_.net);
}

std::string configured::meaning_of(verdict answer) const {
  if (answer == verdict::safe)
    return "whenever a node sends, its neighbours are in the same slot";
  return "a node can send while a neighbour is in another slot";
}

std::vector<std::string> configured::assumptions() const { return assumptions_of(values_); }

void configured::describe(document::result& out) const { gmac::describe(out, values_); }

void configured::add_structure(document::result& out, document::demand wanted) const {
  gmac::add_structure(out, values_, wanted);
}

void configured::add_margins(document::result& out, const protocol::finding& found, document::demand wanted,
                             const budget& limits) const {
  // After a limit the margins are still worth having, unless they would take long themselves.
  constexpr std::int64_t most_links_after_limit = 1'000'000;
  const bool was_cut_short = found.answer == verdict::unknown || limits.expired();
  if (!was_cut_short || values_.graph().link_count() < most_links_after_limit)
    gmac::add_margins(out, values_, found.answer, wanted);
}

void configured::add_picture(document::result& out, bool with_margins) const {
  std::optional<lineage::diagnosis> margins;
  if (with_margins && fits_in_a_picture(values_.graph()))
    margins = lineage::diagnose(values_);
  add_network_picture(out, values_, margins);
}

} // namespace tdmacheck::gmac
