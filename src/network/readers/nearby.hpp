#pragma once

#include "network/topology.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <functional>

namespace tdmacheck::network {

/// In a unit so small that all lengths are whole.
using exact_length =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
using exact_point = std::array<exact_length, 3>;

/// Visits each two points that are at most `range` apart, with the square of their distance.
void for_each_pair_within(std::span<const exact_point> points, const exact_length& range,
                          const std::function<void(node_id, node_id, const exact_length&)>& visit);

} // namespace tdmacheck::network
