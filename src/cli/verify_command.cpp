#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "report/verify_report.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace tdmacheck::cli {
namespace {

using analysis::property_result;
using replay::property;
using answer = property_result::answer;

model::constants constants_given(const invocation& call) {
  model::constants constants;
  for (const std::string& assignment : call.repeated.at("set")) {
    const std::vector<std::string> words = split(assignment, "=,");
    std::vector<std::int64_t> values;
    for (std::size_t k = 1; k < words.size() && parse_integer(words[k]); ++k)
      values.push_back(*parse_integer(words[k]));
    if (values.empty() || values.size() + 1 != words.size())
      throw input_error("--set {}: expected NAME=INTEGER, or a list of integers for an array", assignment);
    constants[words[0]] = values;
  }
  return constants;
}

std::filesystem::path queries_beside(const invocation& call) {
  return std::filesystem::path(*call.argument("model")).replace_extension(".q");
}

/// What the command line asks; failing that, the model's own queries, or those in a .q file of its name.
std::vector<property> properties_of(const invocation& call, const std::vector<language::source>& in_model) {
  std::vector<property> all;
  const bool fair = is_set(call.given, "fair");
  const auto add_queries = [&](const std::vector<language::source>& queries) {
    for (const language::source& text : queries)
      all.push_back({property::form::query, text, fair});
  };
  const auto add_file = [&](const std::string& file) {
    add_queries(language::split_queries({file, read_text(file)}));
    if (all.empty())
      throw input_error("{}: the file has no query", file);
  };
  if (const std::string* file = call.argument("queries"))
    add_file(*file);
  for (const property::form kind : {property::form::query, property::form::claim, property::form::labels})
    for (const std::string name = property::form_names.at(static_cast<std::size_t>(kind));
         const std::string& text : call.repeated.at(name))
      all.push_back({kind, {"--" + name, text}, fair});
  if (all.empty())
    add_queries(in_model);
  if (all.empty() && exists(queries_beside(call)))
    add_file(queries_beside(call));
  return all.empty() ? std::vector<property>{{property::form::none}} : all;
}

} // namespace

status run_verify(const invocation& call) {
  const auto trace_file = output_file(call, "trace", std::array{queries_beside(call)});
  const language::source text{*call.argument("model"), read_text(*call.argument("model"))};
  language::model_file file = language::read_model(text);
  std::ranges::for_each(file.written.warnings, complain);
  const std::vector<property> properties = properties_of(call, file.queries);
  const std::vector<property_result> results =
      analysis::verify({text, language::resolve(file.written), constants_given(call)}, properties,
                       search_options_of(call.given), call.limits);

  const property_result* kept = nullptr;
  for (const property_result& r : results) {
    std::ranges::for_each(r.warnings, complain);
    if (r.refused)
      complain(r.reason);
    if (r.trace &&
        (kept == nullptr || (kept->verdict == answer::satisfied && r.verdict != answer::satisfied)))
      kept = &r;
  }
  if (trace_file && kept != nullptr) {
    write_text(*trace_file, to_text(*kept->trace));
    if (results.size() > 1)
      complain(fmt::format("{} holds the trace for: {}", trace_file->string(), kept->asked.title()));
  }
  print(report::render(results, old_style(call)));
  const auto any = [&](answer verdict) {
    return std::ranges::count(results, verdict, &property_result::verdict) != 0;
  };
  return conclude(std::ranges::any_of(results, &property_result::refused) ? status::bad_input
                  : any(answer::violated)                                 ? status::no
                  : any(answer::unknown)                                  ? status::unknown
                                                                          : status::yes);
}

} // namespace tdmacheck::cli
