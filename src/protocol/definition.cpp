#include "protocol/definition.hpp"

#include "support/files.hpp"

namespace tdmacheck::protocol {

language::source definition::proof_text(const setting& name) const {
  const std::filesystem::path file = name.path();
  std::optional<language::source> text = proof_extension().shipped_proof(name.text);
  if (!text || std::filesystem::exists(file))
    text = language::source{file.string(), read_text(file)};
  return std::move(*text);
}

proof::script definition::load_proof(const setting& name, const proof::script_options& options) const {
  return {proof_text(name), model().written, proof_extension(), options};
}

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
