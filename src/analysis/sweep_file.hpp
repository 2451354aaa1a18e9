#pragma once

#include "analysis/sweep_row.hpp"

namespace tdmacheck::analysis {

inline constexpr int sweep_format = 1;
inline constexpr std::string_view sweep_columns = "nodes,frame,active,k0,guard,tail,min,max,c1,c2,c3,verdict,"
                                                  "engine,c1_slack,c2_slack,c3_slack,ppm,clique,point";
/// Ends the name of a grid that was checked on an edited model.
inline constexpr std::string_view edited_mark = "_edited";

/// What a results file is a part of. It stands in the header as the name of a last, empty column, so that the
/// file is plain CSV and still says all that resuming and merging need.
struct sweep_header {
  std::string grid;
  point_id points = 0;
  shard part{};
  std::vector<std::string> lemmas{};
  /// Set once the file is complete.
  std::optional<std::int64_t> rows{};

  [[nodiscard]] std::string line() const;
};

std::string line_of(const sweep_row& row);

} // namespace tdmacheck::analysis
