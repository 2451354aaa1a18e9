#include "study/own_model/own_model.hpp"

#include "language/resolve.hpp"
#include "language/uppaal/query.hpp"
#include "protocol/assignment.hpp"
#include "study/verify/decide.hpp"
#include "support/files.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::study {
namespace {

using protocol::configuration_ref;
using protocol::query_answer;
using replay::property;

query_answer answer_of(const property_result& result) {
  if (result.refused)
    return query_answer::error;
  if (result.verdict == property_result::answer::satisfied)
    return query_answer::satisfied;
  if (result.verdict == property_result::answer::violated)
    return query_answer::violated;
  return query_answer::unknown;
}

/// As in the exit status of `verify`, an error counts before a violation, and that before a limit.
protocol::finding finding_of(std::span<const property_result> results) {
  protocol::finding found{.answer = verdict::safe};
  for (const property_result& result : results) {
    const query_answer answer = found.by_query.emplace_back(answer_of(result));
    if (answer == query_answer::error && !found.run_time_error)
      found.run_time_error = result.reason;
    if (answer == query_answer::violated)
      found.answer = verdict::unsafe;
    if (answer == query_answer::unknown && found.answer == verdict::safe) {
      found.answer = verdict::unknown;
      found.basis = result.reason;
    }
  }
  if (found.run_time_error)
    found.answer = verdict::unknown;
  return found;
}

/// The model with values for some of its constants. It has no network and no theory, and so nothing to add
/// about them.
class valuation final : public protocol::configuration {
public:
  valuation(const own_model& of, model::constants values) : of_(of), values_(std::move(values)) {}

  configuration_ref with(const settings& given, notes& remarks) const override {
    return of_.resolve(given, remarks);
  }

  std::optional<std::string> broken_rule() const override { return std::nullopt; }
  protocol::finding check(const protocol::check_options& options, const budget& limits) const override {
    const loaded_model loaded{
        .text = of_.model().text, .resolved = of_.model().resolved, .constants = values_};
    try {
      return finding_of(decide_all(loaded, of_.properties(), options.search, limits));
    } catch (const limit_reached& limit) {
      return {.basis = limit.what(), .by_query = std::vector(of_.properties().size(), query_answer::unknown)};
    }
  }
  protocol::automata as_automata() const override { return {.constants = values_}; }
  std::string exported(protocol::checker, const budget&) const override {
    throw std::logic_error("only a protocol's configuration is exported");
  }

  protocol::sweep_point as_sweep_point() const override { return {.in_scope = true}; }
  std::string grid_identity(const settings&) const override {
    document::value identity = document::value::array({of_.model().text.text});
    for (const property& each : of_.properties())
      identity.push_back({static_cast<int>(each.kind), each.title(), each.fair});
    return identity.dump(-1, ' ', false, document::value::error_handler_t::replace);
  }
  bool is_quick_to_check(const protocol::check_options&) const override { return false; }
  void describe_network(document::result&, bool) const override {}

  std::string meaning_of(verdict answer) const override {
    return answer == verdict::safe ? "every query is satisfied" : "a query is violated";
  }
  std::vector<std::string> assumptions() const override {
    std::vector<std::string> assumed{"the model as written"};
    if (of_.properties().front().fair)
      assumed.emplace_back("only weakly fair runs count");
    return assumed;
  }
  void describe(document::result& out) const override {
    out.add_fact("Model", of_.name());
    for (const std::string& query : of_.sweeps().queries)
      out.add_fact("Query", query);
    out.data()["model"] = of_.name();
    out.data()["queries"] = of_.sweeps().queries;
  }
  void add_structure(document::result&, const document::demand&) const override {}
  void add_margins(document::result&, const protocol::finding&, const document::demand&,
                   const budget&) const override {}
  void add_picture(document::result&, const protocol::picture_request&, const budget&) const override {}

private:
  const own_model& of_;
  model::constants values_;
};

} // namespace

own_model::own_model() : sweeps_{.mark = "model"} {}

own_model::own_model(const verification& task) : own_model() {
  const protocol::model_file& read =
      model_.emplace(language::source{.name = task.model_file.string(), .text = read_text(task.model_file)});
  sweeps_.model_title = read.text.name;
  warnings_ = read.written.warnings;
  properties_ = properties_of(task, read.queries);
  for (const property& each : properties_) {
    if (each.kind == property::form::none)
      throw input_error("{} has no query, and there is no {}; give --query", read.text.name,
                        queries_beside(task.model_file).string());
    if (each.kind == property::form::query)
      check_query(each);
    sweeps_.queries.push_back(each.title());
  }
}

void own_model::check_query(const property& query) {
  using form = language::syntax::query::form;
  const language::syntax::query read = language::read_written_query(query.text).tree;
  if (read.kind == form::sup || read.kind == form::inf)
    throw input_error(
        "'{}' asks for a bound, which only 'verify' reports; give --query one that holds or not",
        query.title());
  language::typed::arena nodes;
  for (const language::syntax::expression& operand : read.operands)
    language::resolve_in_query(operand, model().resolved, nodes);
  warnings_.insert(warnings_.end(), read.warnings.begin(), read.warnings.end());
}

configuration_ref own_model::resolve(const settings& given, notes& /*remarks*/) const {
  return std::make_shared<valuation>(*this, protocol::constants_of(given, model()));
}

protocol::answer own_model::replay(const nlohmann::json& /*trace*/, const std::filesystem::path& /*file*/,
                                   const protocol::request& /*asked*/) const {
  throw std::logic_error("a model's trace holds the model, and names no protocol");
}

} // namespace tdmacheck::study
