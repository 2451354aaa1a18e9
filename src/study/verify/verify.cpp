#include "study/verify/verify.hpp"

#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "replay/outline.hpp"
#include "study/verify/presentation.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace tdmacheck::study {
namespace {

using replay::property;
using answer = property_result::answer;

[[noreturn]] void refuse_assignment(const std::string& assignment) {
  throw input_error("--set {}: expected NAME=INTEGER, or a list of integers for an array", assignment);
}

model::constants constants_of(const std::vector<std::string>& assignments) {
  model::constants constants;
  for (const std::string& assignment : assignments) {
    const std::vector<std::string> words = split(assignment, "=,");
    if (words.size() < 2)
      refuse_assignment(assignment);
    std::vector<std::int64_t> values;
    for (const std::string& word : std::span(words).subspan(1)) {
      const std::optional<std::int64_t> value = parse_integer(word);
      if (!value)
        refuse_assignment(assignment);
      values.push_back(*value);
    }
    constants[words.front()] = std::move(values);
  }
  return constants;
}

std::vector<property> as_properties(const std::vector<language::source>& queries) {
  std::vector<property> all;
  all.reserve(queries.size());
  for (const language::source& text : queries)
    all.push_back({.kind = property::form::query, .text = text});
  return all;
}

std::vector<property> queries_in(const std::filesystem::path& file) {
  const language::source text{.name = file.string(), .text = read_text(file)};
  const std::vector<language::source> queries = language::split_queries(text);
  if (queries.empty())
    throw input_error("{}: the file has no query", file.string());
  return as_properties(queries);
}

/// The first result whose run shows something wrong or, failing that, the first with a witness.
const property_result* result_to_trace(const std::vector<property_result>& results) {
  const property_result* first_witnessed = nullptr;
  for (const property_result& result : results) {
    if (!result.run)
      continue;
    if (result.verdict != answer::satisfied)
      return &result;
    if (first_witnessed == nullptr)
      first_witnessed = &result;
  }
  return first_witnessed;
}

protocol::status status_of(const std::vector<property_result>& results) {
  const auto some_is = [&](answer verdict) {
    return std::ranges::count(results, verdict, &property_result::verdict) != 0;
  };
  if (std::ranges::any_of(results, &property_result::refused))
    return protocol::status::bad_input;
  if (some_is(answer::violated))
    return protocol::status::no;
  if (some_is(answer::unknown))
    return protocol::status::unknown;
  return protocol::status::yes;
}

} // namespace

std::filesystem::path queries_beside(std::filesystem::path model_file) {
  return model_file.replace_extension(".q");
}

std::vector<property> properties_of(const verification& task, const std::vector<language::source>& in_model) {
  std::vector<property> all;
  if (task.query_file)
    all = queries_in(*task.query_file);
  all.insert(all.end(), task.properties.begin(), task.properties.end());
  if (all.empty())
    all = as_properties(in_model);
  if (all.empty() && exists(queries_beside(task.model_file)))
    all = queries_in(queries_beside(task.model_file));
  for (property& each : all)
    each.fair = task.fair;
  if (all.empty())
    all.push_back({.kind = property::form::none});
  return all;
}

protocol::answer verify(const verification& task, const protocol::request& asked,
                        const std::function<void(const std::string&)>& warn) {
  const language::source text{.name = task.model_file.string(), .text = read_text(task.model_file)};
  const language::model_file file = language::read_model(text);
  for (const std::string& warning : file.written.warnings)
    warn(warning);
  const std::vector<property> properties = properties_of(task, file.queries);
  const language::typed::document resolved = language::resolve(file.written);
  const loaded_model model{.text = text, .resolved = resolved, .constants = constants_of(task.assignments)};
  if (!asked.wanted.processes.empty()) { // A misspelt name is refused before the search, which may be long.
    const model::instance system(model.resolved, model.constants, asked.limits);
    replay::processes_named(system.net(), asked.wanted.processes);
  }
  const std::vector<property_result> results =
      decide_all(model, properties, asked.options.search, asked.limits);

  protocol::answer out{.shown = document::result("verify", asked.wanted), .ends_in = status_of(results)};
  if (asked.wanted.review)
    add_summary(out.shown, model, results);
  add_results(out.shown, results);
  for (const property_result& result : results) {
    out.complaints.insert(out.complaints.end(), result.warnings.begin(), result.warnings.end());
    if (result.refused)
      out.complaints.push_back(result.reason);
  }
  const setting* trace_file = asked.given.find("trace");
  const property_result* traced = result_to_trace(results);
  if (trace_file != nullptr && traced != nullptr) {
    out.files["trace"] = [trace = traced->run->trace] { return to_text(trace); };
    if (results.size() > 1)
      out.complaints.push_back(
          fmt::format("{} holds the trace for: {}", trace_file->path().string(), traced->asked.title()));
  }
  return out;
}

} // namespace tdmacheck::study
