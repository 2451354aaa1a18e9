#pragma once

#include "protocol/automata.hpp"
#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

inline constexpr std::string_view invariant =
    "A[] forall (i : int[0, N - 1]) forall (j : int[0, N - 1]) link[i][j] && Radio(i).SENDING imply csn[i] "
    "== csn[j]";

/// The model's link matrix and the zones' matrices grow with the square of this.
inline constexpr node_id max_zone_nodes = 1000;

/// models/gmac.xta, as it was built into the program.
const protocol::model_file& shipped_model();

/// The values of the model's constants for a configuration.
model::constants constants_of(const configuration& config);
protocol::automata automata_of(const configuration& config);

/// How an exported model has its links.
enum class link_form : std::uint8_t { automatic, matrix, lists };

std::string exported(const configuration& config, protocol::checker to, const budget& limits,
                     link_form links = link_form::automatic);

} // namespace tdmacheck::gmac
