#pragma once

#include "network/readers/legend.hpp"
#include "support/table.hpp"

#include <functional>

namespace tdmacheck::network {

using row_span = std::span<const table::row>;

/// A table of links or positions, taken apart into titles, header and body.
struct sheet {
  /// Says whether a row is the header, given the rows below it.
  using header_test = std::function<bool(const table::row&, row_span)>;

  sheet(const table& content, subject of, const header_test& is_header, legend& meanings);

  [[nodiscard]] std::optional<std::size_t> column_with(role wanted) const;
  /// For a table without a header: gives those roles that no flag has given to the columns that are left.
  void deal_out(std::initializer_list<role> roles);
  /// Whether a column has the numbers from 0 or 1 on, each once.
  [[nodiscard]] bool counts_rows(std::size_t column) const;
  /// Passes each cell through the legend.
  [[nodiscard]] role_values values_of(const table::row& r) const;
  void list_titles(notes& remarks) const;

  row_span titles;
  const table::row* header = nullptr;
  const table::row* units = nullptr;
  row_span body;
  /// One for each cell of the widest row.
  std::vector<field*> columns;
  char separator;
  legend* fields;
};

/// The first cell that has this role, if the row were a header.
std::optional<std::size_t> cell_with(role wanted, const table::row& r, subject of, const legend& fields);

/// Whether a row names the axes x and y.
bool is_position_header(const table::row& r, const legend& fields);

} // namespace tdmacheck::network
