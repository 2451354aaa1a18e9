#include "study/solve/solve.hpp"

#include "protocol/constraint_trial.hpp"
#include "protocol/range_search.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::study {
namespace {

using protocol::safe_range;
using protocol::status;

status status_of(const safe_range& found, const budget& limits) {
  if (found.exact)
    return found.smallest ? status::yes : status::no;
  const bool cut_short = limits.expired() || found.doubt == limit_reached::by_memory;
  return found.smallest && !cut_short ? status::yes : status::unknown;
}

void add_headline(document::result& out, const safe_range& found) {
  if (found.smallest) {
    out.mood = document::tone::good;
    out.headline = fmt::format("{} is safe from {} to {}", found.parameter,
                               found.config->with_unit(found.parameter, found.smallest->safe),
                               found.config->with_unit(found.parameter, found.largest->safe));
    if (const std::optional<double> acceptable = found.config->acceptable_risk())
      out.headline += fmt::format(", with a risk of at most {:g} a frame", *acceptable);
  } else if (found.all_are_too_risky) {
    out.mood = document::tone::bad;
    out.headline =
        fmt::format("No safe {} brings the bound on the risk down to {:g} a frame; the nearest is shown",
                    found.parameter, found.config->acceptable_risk().value());
  } else if (found.exact) {
    out.mood = document::tone::bad;
    out.headline = fmt::format("No {} is safe", found.parameter);
  } else {
    out.headline = fmt::format("No {} is proved safe", found.parameter);
  }
  if (!found.exact)
    out.headline += "; this is not exact, because " + found.doubt;
  out.headline += ".";
}

document::result result_of(const safe_range& found, const protocol::constraint_trial& constraints,
                           const notes& remarks, const protocol::request& asked) {
  document::result out("solve " + found.parameter, asked.wanted);
  add_headline(out, found);
  add_range(out, found);
  // A reader gets the configuration of the example, and a program the one that was asked about.
  const bool shows_example = found.unsafe_config && asked.wanted.prose;
  const protocol::configuration& shown = shows_example ? *found.unsafe_config : *found.config;
  shown.describe(out);
  protocol::add_assumptions(out, shown.assumptions(), remarks);
  if (found.smallest)
    shown.add_reserve(out, asked.limits);
  if (!found.unsafe_config)
    shown.add_risk(out, asked.limits);
  constraints.show(out, shown);
  if (!asked.wanted.prose && !asked.wanted.review)
    return out;
  const document::demand prose_only{.prose = true, .data = false, .review = asked.wanted.review};
  if (asked.wanted.review) {
    out.add_heading("The network");
    shown.add_picture(out, picture_of_ends(found), asked.limits);
  }
  if (found.smallest) {
    explain_ends(out, found);
  } else if (found.unsafe_config) {
    out.add_heading("A violation");
    out.add_sentence("For example:");
    found.unsafe_finding.run->explain(out, 1);
    found.unsafe_config->add_margins(out, found.unsafe_finding, prose_only, asked.limits);
  }
  return out;
}

protocol::answer solve_parameter(const protocol::definition& solved,
                                 const protocol::monotone_parameter& unknown,
                                 const protocol::request& asked) {
  notes remarks;
  const protocol::configuration_ref config = at_least_value(solved, unknown, asked.given, remarks);
  protocol::constraint_trial constraints(protocol::constraint_set::asked_for(solved, asked.given));
  const auto observe = [&](const protocol::configuration& tried, decimal value, verdict answer) {
    constraints.add(tried, answer, fmt::format("{} {}", unknown.name, value.text()));
  };
  const safe_range found = find_safe_range(config, unknown, asked.options, asked.limits, observe);
  protocol::answer result{.shown = result_of(found, constraints, remarks, asked),
                          .ends_in = status_of(found, asked.limits)};
  const auto above = found.largest ? found.largest->run : found.unsafe_finding.run;
  const auto nearest = found.smallest && found.smallest->run ? found.smallest->run : above;
  if (nearest)
    result.files["trace"] = [nearest] { return nearest->file_text(); };
  if (above)
    result.files["trace-above"] = [above] { return above->file_text(); };
  return result;
}

} // namespace

void refuse_flags_of_other_tasks(const protocol::definition& solved, const protocol::design_task* chosen,
                                 const settings& given) {
  for (const protocol::design_task& task : solved.design_tasks())
    for (const option& flag : task.flags) {
      const setting* used = given.find(flag.name);
      if (used != nullptr &&
          (chosen == nullptr || std::ranges::count(chosen->flags, flag.name, &option::name) == 0))
        used->refuse("this applies only to 'solve {}'", task.name);
    }
}

protocol::configuration_ref at_least_value(const protocol::definition& solved,
                                           const protocol::monotone_parameter& unknown, settings given,
                                           notes& remarks) {
  settings placeholder;
  placeholder.set({unknown.name, unknown.placeholder});
  given.override_with(placeholder, flags_of(solved));
  protocol::configuration_ref config = solved.resolve(given, remarks);
  config = config->with_value(unknown.name, {config->least_value_of(unknown.name), 0});
  if (const std::optional<std::string> rule = config->broken_rule())
    throw input_error("{}", *rule);
  return config;
}

std::vector<std::string> solvable(const protocol::definition& solved) {
  std::vector<std::string> names;
  for (const protocol::monotone_parameter& each : solved.monotone_parameters())
    names.push_back(each.name);
  for (const protocol::design_task& each : solved.design_tasks())
    names.push_back(each.name);
  return names;
}

protocol::answer solve(const protocol::definition& solved, const std::string& what,
                       const protocol::request& asked) {
  for (const protocol::monotone_parameter& each : solved.monotone_parameters())
    if (each.name == lower_case(what)) {
      refuse_flags_of_other_tasks(solved, nullptr, asked.given);
      return solve_parameter(solved, each, asked);
    }
  for (const protocol::design_task& task : solved.design_tasks())
    if (task.name == lower_case(what)) {
      for (const char* key : {"trace", "trace-above"})
        if (const setting* trace = asked.given.find(key))
          trace->refuse("'solve {}' has no counterexample", task.name);
      if (const setting* constraint = asked.given.find("constraint"))
        constraint->refuse("'solve {}' tests no constraints; give them to check or sweep", task.name);
      refuse_flags_of_other_tasks(solved, &task, asked.given);
      return task.run(asked);
    }
  throw input_error("cannot solve for '{}'; choose one of {}", what, join(solvable(solved), ", "));
}

} // namespace tdmacheck::study
