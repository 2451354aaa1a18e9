#pragma once

#include "support/table.hpp"
#include "tdma/topology.hpp"

namespace tdmacheck::tdma {

struct link_columns {
  std::size_t from = 0;
  std::size_t to = 1;
  /// The header, if there is one.
  const table::row* names = nullptr;
};

struct link_rows {
  link_columns columns;
  std::span<const table::row> body;
};

/// Tells the links of a table from its titles, header and units. No row from `first_sure_link` on, a line
/// number, is a title.
link_rows find_links(const table& content, std::size_t first_sure_link, const std::string& file,
                     notes& remarks);

/// By its words alone, which nodes may be called as well.
bool is_link_header(const table::row& r);

} // namespace tdmacheck::tdma
