#include "protocols/gmac/configured.hpp"

#include "protocols/gmac/automata/automata.hpp"
#include "protocols/gmac/check.hpp"
#include "protocols/gmac/constraints.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "protocols/gmac/messages/proved_guards.hpp"
#include "protocols/gmac/pictures/network_picture.hpp"
#include "protocols/gmac/risk/account.hpp"
#include "protocols/gmac/story/description.hpp"
#include "protocols/gmac/story/faults.hpp"
#include "protocols/gmac/story/margins.hpp"
#include "protocols/gmac/story/schedule.hpp"
#include "protocols/gmac/story/times.hpp"
#include "protocols/gmac/story/violation.hpp"
#include "protocols/gmac/sweeping.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <cassert>

namespace tdmacheck::gmac {

using protocol::configuration_ref;

configured::configured(gmac::configuration values)
    : configured(std::move(values), std::make_shared<risk::model_cache>()) {}

configured::configured(gmac::configuration values, std::shared_ptr<risk::model_cache> risks,
                       std::shared_ptr<lineage::proved_guards> proved)
    : values_(std::move(values)), risks_(std::move(risks)), proved_(std::move(proved)) {
  if (!proved_)
    proved_ = std::make_shared<lineage::proved_guards>(values_.net);
}

configuration_ref configured::with(const settings& given, notes& remarks) const {
  if (const setting* nodes = given.find("nodes");
      nodes != nullptr && nodes->number().digits != values_.graph().size())
    return std::make_shared<configured>(resolve_timing(given, resolve_layout(given, remarks), remarks),
                                        risks_);
  return std::make_shared<configured>(resolve_timing(given, values_.net, remarks), risks_, proved_);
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
  return std::make_shared<configured>(std::move(changed), risks_, proved_);
}

std::int64_t configured::least_value_of(std::string_view name) const {
  if (name == "frame")
    return values_.time.active;
  return name == "ppm" || name == "losses" ? 0 : 1;
}

protocol::valid_values configured::values_of(std::string_view name, int places, const budget& limits) const {
  assert(!broken_rule());
  const timing& time = values_.time;
  protocol::valid_values valid{.first = least_value_of(name)};
  if (name == "ppm") {
    if (all_have_own_tolerance(values_.graph()))
      throw input_error("every node has a ppm of its own, so there is none to solve for");
    valid.last = static_cast<std::int64_t>(power_of_ten(ppm_digits + places)) - 1;
  } else if (name == "losses") {
    valid.last = max_losses;
  } else if (name == "frame") {
    valid.last = std::min(max_frame, max_frame_ticks / time.k0);
  } else if (name == "tail") {
    valid.last = time.k0 - time.guard - shortest_message;
  } else {
    valid.last = time.k0 - time.tail - shortest_message;
    if (const auto known = bounds(limits); known && !known->guards.empty())
      valid.promising = {known->guards.smallest, known->guards.largest};
  }
  return valid;
}

std::optional<std::string> configured::broken_rule() const {
  return gmac::broken_rule(values_.time, *values_.net);
}

protocol::finding configured::check(const protocol::check_options& options, const budget& limits) const {
  check_result found = gmac::check(values_, options, limits, proved_.get());
  if (found.bounds)
    bounds_ = std::move(found.bounds);
  protocol::finding result{.answer = found.answer,
                           .used = found.used,
                           .basis = std::move(found.basis),
                           .zones = found.zones,
                           .affects = found.affects};
  if (found.counterexample)
    result.run = std::make_shared<violating_run>(std::move(*found.counterexample));
  return result;
}

bool configured::is_plainly_safe(const protocol::check_options& options, const budget& limits) const {
  return options.chosen != protocol::engine::zones && lineage::bounds_hold(values_, limits);
}

protocol::automata configured::as_automata() const { return automata_of(values_, shipped_model()); }

protocol::automata configured::as_automata_in(const protocol::model_file& copy) const {
  return automata_of(values_, copy);
}

protocol::constant_values configured::constants() const { return constants_of(values_); }

std::vector<std::string> configured::assumptions_in_a_copy() const { return faults_set_by(values_); }

std::string configured::exported(protocol::checker to, const budget& limits) const {
  return gmac::exported(values_, to, limits);
}

std::optional<double> configured::risk_bound(const budget& limits) const try {
  const risk::assessment found = risks_->model_of(values_)->assess(values_.time, limits);
  if (found.was_cut_short)
    return std::nullopt;
  return found.risk.high;
} catch (const limit_reached&) {
  return std::nullopt;
}

bool configured::meets_risk(const budget& limits) const { return risks_->meets_risk(values_, limits); }

std::optional<bool> configured::meets_risk_up_to(const protocol::configuration& last,
                                                 const budget& limits) const {
  const timing& theirs = dynamic_cast<const configured&>(last).values_.time;
  return risks_->model_of(values_)->meets_between(values_.time, theirs, values_.acceptable_risk.value(),
                                                  limits);
}

void configured::add_risk(document::result& out, const budget& limits) const {
  if (has_risk())
    risk::add_beside_verdict(out, values_, *risks_, limits);
  else if (out.wanted.review)
    risk::add_unasked(out, values_, *risks_, limits);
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
    add_slots(out, *values_.net);
}

std::string configured::meaning_of(verdict answer) const {
  if (answer == verdict::safe)
    return "whenever a node sends, its neighbours are in the same slot";
  return "a node can send while a neighbour is in another slot";
}

std::string configured::with_unit(std::string_view name, decimal value) const {
  if (name == "ppm" || name == "losses") // Their names are their units.
    return value.text();
  if (name != "frame")
    return length_text(value.approximate(), values_);
  return counted(value.digits, "slot") +
         real_length_text(value.approximate() * static_cast<double>(values_.time.k0), values_);
}

std::vector<std::string> configured::assumptions() const { return assumptions_of(values_); }

void configured::describe(document::result& out) const { gmac::describe(out, values_); }

void configured::add_structure(document::result& out, const document::demand& wanted) const {
  gmac::add_structure(out, values_, wanted);
}

std::shared_ptr<const lineage::survey> configured::bounds(const budget& limits) const try {
  if (std::shared_ptr<const lineage::survey> known = bounds_)
    return known;
  // Cheap ones are worth having even after a limit.
  const bool is_cheap = lineage::is_cheap_to_survey(values_);
  if (!is_cheap)
    limits.check_time();
  auto made = std::make_shared<const lineage::survey>(
      lineage::survey_of(values_, lineage::detail::tightest, is_cheap ? budget{} : limits));
  bounds_ = made;
  return made;
} catch (const limit_reached&) {
  return nullptr;
}

std::shared_ptr<const lineage::diagnosis> configured::margins(const budget& limits) const {
  if (!margins_.load())
    if (const auto known = bounds(limits))
      margins_ = std::make_shared<const lineage::diagnosis>(lineage::diagnose(values_, *known));
  return margins_;
}

std::shared_ptr<const lineage::diagnosis> configured::all_margins(const budget& limits) const {
  if (lineage::is_cheap_to_survey(values_))
    return std::make_shared<const lineage::diagnosis>(lineage::diagnose(values_));
  return margins(limits);
}

std::shared_ptr<const lineage::critical_nodes> configured::critical(verdict answer,
                                                                    const budget& limits) const {
  if (critical_.load())
    return critical_;
  std::optional<lineage::critical_nodes> found;
  if (!values_.faults.failure && answer == verdict::safe)
    found = critical_nodes_if_cheap(values_, limits);
  else if (answer == verdict::safe)
    found.emplace();
  else if (const auto known = bounds(limits); known && values_.faults.failure)
    found = lineage::find_critical_nodes(values_, *known, limits);
  if (found)
    critical_ = std::make_shared<const lineage::critical_nodes>(std::move(*found));
  return critical_;
}

void configured::add_reserve(document::result& out, const budget& limits) const {
  if (values_.faults.losses == 0 && !values_.faults.failure)
    add_survival(out, values_, limits);
  if (values_.faults.losses == 0)
    return;
  if (const auto known = bounds(limits))
    add_recovery(out, values_, *known);
}

void configured::add_margins(document::result& out, const protocol::finding& found,
                             const document::demand& wanted, const budget& limits) const {
  constexpr std::int64_t most_links_after_limit = 1'000'000;
  const bool was_cut_short = found.answer == verdict::unknown || limits.expired();
  if (was_cut_short && values_.graph().link_count() >= most_links_after_limit)
    return;
  const std::shared_ptr<const lineage::diagnosis> weakest = margins(limits);
  if (!weakest)
    return;
  if (values_.faults.failure)
    if (const auto nodes = critical(found.answer, limits))
      add_critical_nodes(out, values_.graph(), *nodes);
  gmac::add_margins(out, values_, *weakest, found.answer, wanted);
}

void configured::add_picture(document::result& out, const protocol::picture_request& known,
                             const budget& limits) const {
  add_picture(out, known, {}, limits);
}

void configured::add_picture(document::result& out, const protocol::picture_request& known,
                             const drawing::marked_links& singled_out, const budget& limits) const {
  network_marks marks{.singled_out = singled_out};
  if (known.with_margins && drawing::fits_in_a_picture(values_.graph()))
    marks.margins = all_margins(limits);
  if (known.with_margins) {
    marks.critical = critical(known.answer, limits);
    review_critical_nodes(out, values_, marks.critical.get(), known.answer);
  }
  for (const auto& [run, where] : known.violations) {
    const auto [sender, neighbour] = dynamic_cast<const violating_run&>(*run).explained().end.found.value();
    marks.failed.push_back({.way = {sender, neighbour}, .where = where});
  }
  add_network_picture(out, values_, marks);
  add_schedule(out, values_, marks.margins.get(), marks.critical.get());
}

} // namespace tdmacheck::gmac
