#pragma once

#include "protocol/automata.hpp"
#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

/// The model's link matrix and the zones' matrices grow with the square of this.
inline constexpr node_id max_zone_nodes = 1000;

/// models/gmac.xta, as it was built into the program.
const protocol::model_file& shipped_model();

/// That for an ideal configuration, and models/gmac-faults.xta for any other.
const protocol::model_file& shipped_model_for(const configuration& config);

/// The configuration as `model` has it, which is a shipped model or a copy of one. Refused if the model lacks
/// the constants to state all of it.
protocol::automata automata_of(const configuration& config, const protocol::model_file& model);
/// What the constants say of faults and crystals, where that is not the published model.
std::vector<std::string> faults_set_by(const configuration& config);

/// How an exported model has its links. Only that of an ideal configuration can have lists.
enum class link_form : std::uint8_t { automatic, matrix, lists };

std::string exported(const configuration& config, protocol::checker to, const budget& limits,
                     link_form links = link_form::automatic);

} // namespace tdmacheck::gmac
