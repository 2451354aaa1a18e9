#include "fuzz/encode.hpp"
#include "fuzz/targets.hpp"
#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "proof/reachable.hpp"
#include "protocols/custom/edited_protocol.hpp"
#include "protocols/gmac/automata/automata.hpp"
#include "protocols/gmac/gmac.hpp"
#include "study/verify/decide.hpp"

namespace tdmacheck::fuzz {
namespace {

using replay::property;

gmac::configuration two_nodes() {
  gmac::topology graph("clique", {"0", "1"}, std::array{gmac::link{0, 1}});
  return {std::make_shared<const gmac::layout>(std::move(graph), std::vector<gmac::slot>{0, 1}),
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
  asked.reserve(file.queries.size());
  for (const language::source& query : file.queries)
    asked.push_back({property::form::query, query});
  if (asked.empty())
    asked.push_back({property::form::none});
  study::decide_all({text, language::resolve(file.written)}, asked, {.max_visited = 30}, brief());
}

/// What --model reads goes to the exporters and the prover.
void read_protocol(const std::string& input) {
  const custom::edited_protocol edited(gmac::definition(), saved(input));
  settings given;
  for (const auto& [key, value] :
       {std::pair{"nodes", "2"}, {"frame", "3"}, {"k0", "6"}, {"guard", "2"}, {"tail", "2"}, {"ppm", "20"}})
    given.set({key, value});
  notes remarks;
  const protocol::configuration_ref config = edited.resolve(given, remarks);
  for (const protocol::checker to : {protocol::checker::uppaal, protocol::checker::tchecker})
    attempt([&] {
      const language::source text{"exported", config->exported(to, brief())};
      insist([&] { instantiate(language::read_model(text).written); });
    });
  encode({{"p", "invariant Same(i, j): csn[i] == csn[j] || clk[i] > 0;"},
          edited.model().written,
          edited.proof_extension(),
          {.configured = true}},
         gmac::automata_of(two_nodes(), gmac::shipped_model()).constants, std::hash<std::string>()(input));
}

void read_proof(const std::string& input) {
  const proof::script script({"p", input}, gmac::shipped_model().written,
                             gmac::definition().proof_extension(), {.configured = true});
  const model::constants values = gmac::automata_of(two_nodes(), gmac::shipped_model()).constants;
  attempt([&] { encode(script, values, std::hash<std::string>()(input)); });
  proof::evaluate(script, values, brief());
}

} // namespace tdmacheck::fuzz
