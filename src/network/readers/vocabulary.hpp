#pragma once

#include "network/readers/legend.hpp"

/// The words by which columns, attributes and values are recognised.
namespace tdmacheck::network {

/// What a name means where no flag speaks of it. Every word of it must be known: "x error" is no axis.
role usual_role(subject of, std::string_view name);

/// Whether a cell is a number, perhaps with a unit, a list of numbers, or a truth value.
bool is_value(std::string_view cell);

/// Nothing unless a cell is clearly true or false.
std::optional<bool> truth_of(std::string_view cell);

/// Whether a cell has nothing but units and punctuation.
bool is_unit(std::string_view cell);

/// The unit of length in a column's name; empty if it has none.
std::string unit_of(std::string_view name);

/// The unit of time among a name's words, such as "ms"; empty if there is none.
std::string time_unit_of(std::string_view name);

} // namespace tdmacheck::network
