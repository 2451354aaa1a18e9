#pragma once

#include "study/sweep/results_file.hpp"

namespace tdmacheck::sweep {

/// The inverse of `line_of`, for cells in its order. A cell that no sweep writes is refused by its column's
/// name.
row parse_row(const file_header& header, std::span<const std::string> names,
              std::span<const std::string> cells);

} // namespace tdmacheck::sweep
