#include "analysis/check.hpp"

#include "analysis/shipped.hpp"
#include "analysis/zone_engine.hpp"
#include "formats/uppaal.hpp"
#include "support/files.hpp"

namespace tdmacheck::analysis {

protocol_model::protocol_model(const std::optional<std::filesystem::path>& file)
    : edited(file.has_value()), text(file ? model::source{file->string(), read_text(*file)}
                                          : model::source{"gmac.xta", std::string(shipped::gmac_model)}),
      written(formats::read_xta(text)) {}

check_result check(const tdma::configuration& config, const protocol_model& protocol,
                   const check_options& options, const budget& limits) {
  return check_on_zones(config, protocol, options.search, limits);
}

} // namespace tdmacheck::analysis
