#pragma once

#include "network/readers/readers.hpp"

namespace tdmacheck::network {

/// By its content, whatever the file is called.
bool is_cooja(std::string_view text);

/// The motes of a Cooja simulation, and the links that its radio medium gives them at full power.
void read_cooja(const std::string& text, const settings& given, raw_graph& graph, notes& remarks);

} // namespace tdmacheck::network
