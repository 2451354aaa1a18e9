#pragma once

#include "explore/semantics/edge_index.hpp"

// Arguments about time from the text of a network alone. Each is sufficient, and neither is necessary.
namespace tdmacheck::explore {

/// No run has infinitely many transitions in a finite time.
bool is_strongly_non_zeno(const edge_index& index);

/// Wherever time cannot pass, some transition is possible.
bool can_move_at_every_deadline(const edge_index& index);

} // namespace tdmacheck::explore
