#pragma once

#include "proof/script.hpp"

#include <set>

/// The ids of a family's processes, which the prover calls nodes.
namespace tdmacheck::proof {

/// They run from `first` to the constant `size` plus `last_offset`.
struct id_range {
  std::int64_t first = 0;
  /// Null if the last id is written as a number.
  const symbol* size = nullptr;
  std::int64_t last_offset = 0;

  bool operator==(const id_range&) const = default;
  /// Whether the proof is for all numbers of nodes.
  [[nodiscard]] bool is_open() const { return size != nullptr && size->is_symbolic; }
  /// `values` must have the size if that is open.
  [[nodiscard]] std::int64_t count(const model::constants& values) const;
  /// `values`, with the size that gives so many nodes if it is open and not among them.
  [[nodiscard]] model::constants with_count(std::int64_t nodes, model::constants values) const;
};

/// Nothing unless `type` runs from a number to a number, or to a constant plus or minus one.
std::optional<id_range> range_of(const typed::type& type);
/// Nothing if the model has no family, or its ids are no such range.
std::optional<id_range> ids_of(const script& proof);

/// The variables, parameters and functions into which an id can be copied. One whose range cannot hold every
/// id is refused, since the larger families would only run into an error.
std::set<const symbol*> holders_of_ids(const script& proof, const id_range& ids);

} // namespace tdmacheck::proof
