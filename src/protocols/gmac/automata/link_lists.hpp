#pragma once

#include "language/uppaal/xml.hpp"
#include "protocols/gmac/slots/table.hpp"

/// The shipped model with a list of neighbours for each node in place of the matrix `link`, so that its size
/// is linear in the links.
namespace tdmacheck::gmac {

/// The invariant, over the lists.
inline constexpr std::string_view invariant_on_lists =
    "A[] forall (i : node) forall (k : int[0, most_heard - 1]) k < first_heard[i + 1] - first_heard[i] && "
    "Radio(i).SENDING imply csn[i] == csn[heard_node[first_heard[i] + k]]";

language::source model_with_lists(const topology& graph);

/// A model as it is, or one with lists turned back to the matrix, which is what a configuration sets. Refused
/// if the lists would stay, since they would describe another network than the one that is checked.
language::source without_lists(language::source model);

} // namespace tdmacheck::gmac
