#pragma once

#include <tsl/robin_map.h>

#include <string>

namespace tdmacheck::network {

/// A flat table that keeps the hashes, so that finding one of a million names reads one place in memory.
template <class Value>
using name_map = tsl::robin_map<std::string, Value, std::hash<std::string>, std::equal_to<>,
                                std::allocator<std::pair<std::string, Value>>, /*StoreHash=*/true>;

} // namespace tdmacheck::network
