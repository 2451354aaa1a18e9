#include "study/check/check.hpp"

#include "protocol/constraint_trial.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::study {
namespace {

using protocol::finding;
using protocol::vacuity;

std::string meaning_of(const finding& found, const protocol::configuration& config) {
  if (found.vacuous == vacuity::time_lock)
    return "time can stop for good in this model";
  if (found.vacuous == vacuity::inactive)
    return "the invariant holds only vacuously in this model, so it is not shown to be safe";
  if (found.answer == verdict::unknown)
    return "neither a proof nor a counterexample was found";
  return config.meaning_of(found.answer);
}

void add_basis(document::result& out, const finding& found) {
  document::value& data = out.data();
  data["verdict"] = name_of(found.answer);
  data["engine"] = name_of(found.used);
  data["basis"] = found.basis;
  if (found.vacuous != vacuity::none)
    data["vacuous"] = found.vacuous == vacuity::time_lock ? "time-lock" : "inactive";
  out.add_fact(found.answer == verdict::unknown ? "Cause" : "Basis",
               fmt::format("{} (engine: {})", found.basis, name_of(found.used)));
  if (!found.zones)
    return;
  const explore::zone_counts& zones = *found.zones;
  out.add_fact("Zones",
               fmt::format("{} stored, {} visited, on {}",
                           with_thousands(static_cast<std::int64_t>(zones.zones_stored)),
                           with_thousands(static_cast<std::int64_t>(zones.zones_visited)),
                           counted(static_cast<std::int64_t>(zones.discrete_states), "discrete state")));
  data["zones_stored"] = zones.zones_stored;
  data["zones_visited"] = zones.zones_visited;
  data["discrete_states"] = zones.discrete_states;
}

} // namespace

protocol::answer check(const protocol::definition& checked, const protocol::request& asked) {
  notes remarks;
  const protocol::configuration_ref config = resolve_valid(checked, asked.given, remarks);
  protocol::constraint_trial constraints(protocol::constraint_set::asked_for(checked, asked.given));
  protocol::check_options options = asked.options;
  options.is_explained = true;
  const finding found = config->check(options, asked.limits);

  protocol::answer result{.shown = document::result("check", asked.wanted),
                          .ends_in = protocol::status_of(found.answer)};
  document::result& out = result.shown;
  out.mood = protocol::tone_of(found.answer);
  out.headline = fmt::format("{}: {}.", name_of(found.answer), meaning_of(found, *config));
  out.data()["verdict"] = name_of(found.answer);
  config->describe(out);
  add_basis(out, found);
  protocol::add_assumptions(out, config->assumptions(), remarks);
  if (found.answer == verdict::safe)
    config->add_reserve(out, asked.limits);
  if (!found.run_time_error)
    constraints.add(*config, found.answer);
  constraints.show(out, *config);
  if (found.run) {
    out.add_heading("The violation");
    out.data()["explanation"] = found.run->explain(out, 0);
    result.files["trace"] = [run = found.run] { return run->file_text(); };
  }
  out.add_heading("The network");
  if (asked.wanted.review) {
    protocol::picture_request known{.answer = found.answer};
    if (found.run)
      known.violations.push_back({.run = found.run});
    config->add_picture(out, known, asked.limits);
  }
  config->add_margins(out, found, asked.wanted, asked.limits);
  config->add_structure(out, asked.wanted);
  config->add_risk(out, asked.limits);
  if (asked.given.find("simulate") != nullptr)
    config->add_simulation(out, asked.given, asked.limits);
  if (found.run_time_error) {
    result.complaints.push_back(*found.run_time_error);
    result.ends_in = protocol::status::bad_input;
  }
  if (found.vacuous == vacuity::inactive) {
    result.complaints.push_back(fmt::format("{}: {}", checked.model().text.name, found.basis));
    result.ends_in = protocol::status::bad_input;
  }
  return result;
}

protocol::answer export_model(const protocol::definition& checked, const protocol::request& asked) {
  const auto to = static_cast<protocol::checker>(asked.given.required("to").choice({"uppaal", "tchecker"}));
  protocol::answer result{.shown = document::result("export", asked.wanted)};
  std::string text = resolve_valid(checked, asked.given, result.complaints)->exported(to, asked.limits);
  if (const setting* out = asked.given.find("out"))
    result.shown.data()["file"] = out->path().string();
  else if (asked.wanted.data)
    result.shown.data()["model"] = text;
  result.files["out"] = [text = std::move(text)] { return text; };
  return result;
}

} // namespace tdmacheck::study
