#include "analysis/export.hpp"

#include "analysis/zone_engine.hpp"
#include "formats/tchecker_writer.hpp"
#include "formats/uppaal_writer.hpp"
#include "language/uppaal/reader.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::analysis {

std::string exported(const tdma::configuration& config, const protocol_model& protocol, checker to,
                     const budget& limits) {
  const model::constants constants = constants_of(config);
  model::instance system(protocol.resolved, constants, limits);
  const model::formula broken = system.predicate(
      language::read_query({"the invariant, on " + protocol.text.name, std::string(gmac_invariant)})
          .operands[0],
      true);
  std::vector<std::string> comments{
      to == checker::uppaal ? "The configuration is safe exactly if the query is satisfied."
                            : "The configuration is safe exactly if the label bad is unreachable."};
  // As a JSON string in ASCII, no name can end its comment.
  for (tdma::node_id i = 0; i < config.graph().size(); ++i)
    if (const std::string& name = config.graph().names[i]; name != std::to_string(i))
      comments.push_back(
          fmt::format("Node {} is {}.", i,
                      nlohmann::json(name).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)));
  return to == checker::uppaal
             ? formats::write_xml(protocol.written, system.net(), constants, gmac_invariant, comments)
             : formats::write_tchecker(system.net(), broken, comments);
}

} // namespace tdmacheck::analysis
