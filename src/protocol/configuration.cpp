#include "protocol/configuration.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::protocol {
namespace {

[[noreturn]] void not_monotone(std::string_view name) {
  throw std::logic_error(fmt::format("the parameter {} is not monotone", name));
}

} // namespace

configuration_ref configuration::with_value(std::string_view name, decimal /*value*/) const {
  not_monotone(name);
}

std::int64_t configuration::least_value_of(std::string_view name) const { not_monotone(name); }

valid_values configuration::values_of(std::string_view name, int /*places*/, const budget& /*limits*/) const {
  not_monotone(name);
}

std::string configuration::with_unit(std::string_view name, decimal /*value*/) const { not_monotone(name); }

constant_values configuration::constants() const {
  const auto values = std::make_shared<const model::constants>(as_automata().constants);
  const auto at = [values](std::string_view name, std::size_t cell) -> std::optional<std::int64_t> {
    const auto found = values->find(std::string(name));
    if (found == values->end())
      return std::nullopt;
    if (cell >= found->second.size())
      throw input_error("the model's {} has more elements than the configuration gives it", name);
    return found->second[cell];
  };
  return {.at = at, .arrays = values};
}

void add_assumptions(document::result& out, const std::vector<std::string>& assumed, const notes& remarks) {
  out.add_fact("Assumes", join(assumed, "; "));
  for (const std::string& remark : remarks)
    out.add_fact("Note", remark);
  out.data()["assumptions"] = assumed;
  out.data()["notes"] = remarks;
}

} // namespace tdmacheck::protocol
