#include "analysis/check.hpp"

#include "analysis/zone_engine.hpp"
#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "protocols/gmac/automata/link_lists.hpp"
#include "protocols/gmac/shipped.hpp"
#include "support/files.hpp"

namespace tdmacheck::analysis {

namespace {

language::source protocol_text(const std::optional<std::filesystem::path>& file) {
  if (!file)
    return {"gmac.xta", std::string(gmac::shipped::model)};
  language::source text{file->string(), read_text(*file)};
  if (language::format_of(text) == language::model_format::tchecker)
    throw input_error("{}: TChecker's format has no constants for the configuration to set; use verify, or "
                      "give --model a model in UPPAAL's XTA or XML",
                      text.name);
  return gmac::without_lists(std::move(text));
}

} // namespace

protocol_model::protocol_model(const std::optional<std::filesystem::path>& file)
    : edited(file.has_value()), text(protocol_text(file)), written(language::read_model(text).written),
      resolved(language::resolve(written)) {}

language::source proof_text(const std::filesystem::path& name) {
  const bool is_shipped =
      name == "gmac-clique" || name == "gmac-clique.proof" || name == "proofs/gmac-clique.proof";
  if (is_shipped && !std::filesystem::exists(name))
    return {"the shipped gmac-clique.proof", std::string(gmac::shipped::clique_proof)};
  return {name.string(), read_text(name)};
}

check_result check(const gmac::configuration& config, const protocol_model& protocol,
                   const check_options& options, const budget& limits) {
  if (options.chosen == engine::zones || protocol.edited)
    return check_on_zones(config, protocol, options.search, limits);
  gmac::lineage::decision found = gmac::lineage::decide(config, limits);
  // Past this size the zone graph fills any memory before it ends.
  constexpr gmac::node_id most_for_zones = 8;
  if (found.answer == verdict::unknown && options.chosen == engine::automatic && !limits.expired() &&
      config.graph().size() <= most_for_zones)
    return check_on_zones(config, protocol, options.search, limits);
  return {config,           found.answer,
          engine::messages, std::move(found.basis),
          std::nullopt,     std::move(found.counterexample),
          found.affects};
}

check_result check_and_diagnose(const gmac::configuration& config, const protocol_model& protocol,
                                const check_options& options, const budget& limits) {
  check_result result = check(config, protocol, options, limits);
  // After a limit the margins are still worth having, unless they would take long themselves.
  if (!protocol.edited &&
      ((result.answer != verdict::unknown && !limits.expired()) || config.graph().link_count() < 1'000'000))
    result.margins = gmac::lineage::diagnose(config);
  return result;
}

} // namespace tdmacheck::analysis
