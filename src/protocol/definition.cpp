#include "protocol/definition.hpp"

namespace tdmacheck::protocol {

configuration_ref resolve_valid(const definition& protocol, const settings& given, notes& remarks) {
  configuration_ref config = protocol.resolve(given, remarks);
  if (const std::optional<std::string> rule = config->broken_rule())
    throw input_error("{}", *rule);
  return config;
}

std::vector<option> flags_of(const definition& protocol) {
  std::vector<option> flags;
  for (const parameter& each : protocol.parameters())
    flags.push_back(each.flag);
  return flags;
}

} // namespace tdmacheck::protocol
