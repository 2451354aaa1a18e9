#include "analysis/export.hpp"

#include "analysis/link_lists.hpp"
#include "analysis/zone_engine.hpp"
#include "formats/tchecker_writer.hpp"
#include "formats/uppaal_writer.hpp"
#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::analysis {
namespace {

/// A small network keeps the matrix, which is easier to read and to ask about.
bool suits_lists(const tdma::topology& graph) {
  constexpr std::int64_t most_for_matrix = 64;
  const std::int64_t nodes = graph.size();
  return nodes > most_for_matrix && 4 * graph.link_count() < nodes * nodes;
}

std::vector<std::string> comments_on(const tdma::topology& graph, std::string_view safe_if) {
  std::vector<std::string> comments{fmt::format("The configuration is safe exactly if {}.", safe_if)};
  // As a JSON string in ASCII, no name can end its comment.
  for (tdma::node_id i = 0; i < graph.size(); ++i)
    if (const std::string& name = graph.names[i]; name != std::to_string(i))
      comments.push_back(
          fmt::format("Node {} is {}.", i,
                      nlohmann::json(name).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)));
  return comments;
}

model::formula violation(model::instance& system, std::string_view invariant, const std::string& model_name) {
  return system.predicate(
      language::read_query({"the invariant, on " + model_name, std::string(invariant)}).operands[0], true);
}

using dimensions_by_name = std::map<std::string, std::vector<std::size_t>>;

/// Refuses an edited model that does not fit the configuration, or lacks a name that the invariant reads.
dimensions_by_name dimensions_in(const protocol_model& protocol, const model::constants& constants,
                                 const budget& limits) {
  model::instance system(protocol.resolved, constants, limits);
  violation(system, "A[] forall (i : int[0, N - 1]) Radio(i).SENDING imply csn[i] == link[i][i]",
            protocol.text.name);
  dimensions_by_name dimensions;
  for (const model::object& variable : system.net().code.variables)
    if (constants.contains(variable.name))
      for (const model::data_type* type = variable.type.get(); type->element; type = type->element.get())
        dimensions[variable.name].push_back(type->size / type->element->size);
  return dimensions;
}

formats::replacements replacements_for(const tdma::topology& graph, const model::constants& constants,
                                       dimensions_by_name dimensions, std::string_view invariant) {
  formats::replacements given{.query = invariant};
  given.comments = comments_on(graph, "the query is satisfied");
  for (const auto& [name, values] : constants)
    given.initialisers[name] = formats::initialiser(values, dimensions[name]);
  return given;
}

/// The shipped model fits every configuration, so it is not instantiated.
std::string to_uppaal(const tdma::configuration& config, const protocol_model& protocol, link_form links,
                      const budget& limits) {
  const tdma::topology& graph = config.graph();
  dimensions_by_name dimensions{{"tsn", {graph.size()}}, {"link", {graph.size(), graph.size()}}};
  if (links == link_form::lists) {
    const formats::replacements given =
        replacements_for(graph, constants_without_links(config), dimensions, invariant_on_lists);
    return formats::write_xml(language::read_xta(model_with_lists(graph)), given);
  }
  const model::constants constants = constants_of(config);
  if (protocol.edited)
    dimensions = dimensions_in(protocol, constants, limits);
  const formats::replacements given = replacements_for(graph, constants, dimensions, gmac_invariant);
  if (language::format_of(protocol.text) == language::model_format::xml)
    return formats::rewrite_xml(protocol.text.text, protocol.written, given);
  return formats::write_xml(protocol.written, given);
}

std::string to_tchecker(const tdma::configuration& config, const protocol_model& protocol, link_form links,
                        const budget& limits) {
  const tdma::topology& graph = config.graph();
  // Each link takes about 750 bytes of text, and soon after this the model passes the limit of operations.
  constexpr std::int64_t most_links = 400'000;
  if (graph.link_count() > most_links)
    throw input_error("the network has {}, and the limit of export to TChecker is {}",
                      counted(graph.link_count(), "link"), with_thousands(most_links));
  const auto write = [&](const language::typed::document& resolved, const model::constants& constants,
                         std::string_view invariant) {
    model::instance system(resolved, constants, limits);
    const model::formula broken = violation(system, invariant, protocol.text.name);
    return formats::write_tchecker(system.net(), broken, comments_on(graph, "the label bad is unreachable"));
  };
  if (links == link_form::matrix)
    return write(protocol.resolved, constants_of(config), gmac_invariant);
  const model::constants constants = constants_without_links(config);
  const language::syntax::document written = language::read_xta(model_with_lists(graph));
  return write(language::resolve(written), constants, invariant_on_lists);
}

} // namespace

std::string exported(const tdma::configuration& config, const protocol_model& protocol, checker to,
                     const budget& limits, link_form links) {
  if (protocol.edited || (links == link_form::automatic && !suits_lists(config.graph())))
    links = link_form::matrix;
  else if (links == link_form::automatic)
    links = link_form::lists;
  if (to == checker::uppaal)
    return to_uppaal(config, protocol, links, limits);
  return to_tchecker(config, protocol, links, limits);
}

} // namespace tdmacheck::analysis
