#pragma once

#include "protocols/gmac/messages/game.hpp"

#include <functional>

namespace tdmacheck::gmac::lineage {

/// Visits each node with the receptions, of links that do not end at it, whose walks can come to one of its
/// messages. Its failure changes no others. It stops when `visit` returns false.
void for_each_dependence(game& intact, std::int64_t losses,
                         const std::function<bool(node_id, std::span<const reception_id>)>& visit);

} // namespace tdmacheck::gmac::lineage
