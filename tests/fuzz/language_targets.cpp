#include "analysis/export.hpp"
#include "analysis/verify.hpp"
#include "analysis/zone_engine.hpp"
#include "fuzz/encode.hpp"
#include "fuzz/targets.hpp"
#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "proof/reachable.hpp"

namespace tdmacheck::fuzz {
namespace {

using analysis::property;

const analysis::protocol_model& shipped_model() {
  static const analysis::protocol_model parsed;
  return parsed;
}

tdma::configuration two_nodes() {
  tdma::topology graph("clique", {"0", "1"}, std::array{tdma::link{0, 1}});
  return {std::make_shared<const tdma::layout>(std::move(graph), std::vector<tdma::slot>{0, 1}),
          {.frame = 2, .active = 2, .k0 = 4, .guard = 1, .tail = 1, .min = 1, .max = 1}};
}

void instantiate(const language::syntax::document& written) {
  const language::typed::document resolved = language::resolve(written);
  (void)model::instance(resolved, {}, brief());
}

} // namespace

/// Queries follow the model after a line "%%".
void read_model(const std::string& input) {
  const std::size_t mark = std::min(input.find("\n%%\n"), input.size());
  const language::source text{"m", input.substr(0, mark)};
  language::model_file file = language::read_model(text);
  if (mark < input.size())
    file.queries = language::split_queries({"q", input.substr(mark + 4)});
  // Setting up a search costs ten times what reading does, so only some inputs get one.
  if (std::hash<std::string>()(input) % 4 != 0) {
    std::ranges::for_each(file.queries, language::read_query);
    instantiate(file.written);
    return;
  }
  std::vector<property> asked;
  for (const language::source& query : file.queries)
    asked.push_back({property::form::query, query});
  if (asked.empty())
    asked.push_back({property::form::none});
  analysis::verify({text, language::resolve(file.written)}, asked, {.max_visited = 30}, brief());
}

/// What --model reads goes to the exporters and the prover.
void read_protocol(const std::string& input) {
  const analysis::protocol_model edited(saved(input));
  for (const analysis::checker to : {analysis::checker::uppaal, analysis::checker::tchecker})
    attempt([&] {
      const language::source text{"exported", analysis::exported(two_nodes(), edited, to, brief())};
      insist([&] { instantiate(language::read_model(text).written); });
    });
  encode(
      {{"p", "invariant Same(i, j): csn[i] == csn[j] || clk[i] > 0;"}, edited.written, {.configured = true}},
      analysis::constants_of(two_nodes()), std::hash<std::string>()(input));
}

void read_proof(const std::string& input) {
  const proof::script script({"p", input}, shipped_model().written, {.configured = true});
  const model::constants values = analysis::constants_of(two_nodes());
  attempt([&] { encode(script, values, std::hash<std::string>()(input)); });
  proof::evaluate(script, values, brief());
}

} // namespace tdmacheck::fuzz
