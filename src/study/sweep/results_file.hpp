#pragma once

#include "study/sweep/row.hpp"
#include "support/output.hpp"

namespace tdmacheck::sweep {

inline constexpr int file_format = 1;
/// Ends the name of a grid that was checked on a user's model.
inline constexpr std::string_view users_model_mark = "_edited";

/// The points whose number leaves the remainder `index - 1` on division by `count`, which spreads the hard
/// ones.
struct shard {
  std::int64_t index = 1;
  std::int64_t count = 1;

  /// Reads "2/8".
  static std::optional<shard> parse(std::string_view text);
  [[nodiscard]] point_id points_of(point_id total) const { return (total - index + count) / count; }
  [[nodiscard]] bool has(point_id point) const { return point % count == index - 1; }
  bool operator==(const shard&) const = default;
};

/// What a results file is a part of. It stands in the header as the name of a last, empty column, so that the
/// file is plain CSV and still says all that resuming and merging need:
///
///     sweep format 1 grid DIGEST points 780 shard 2/8 rows 00000000091 [of MARK] [with EXTRA-COLUMN...]
struct file_header {
  row_format format;
  std::string grid{};
  point_id points = 0;
  shard part{};
  std::vector<std::string> claims{};
  /// Set once the file is complete.
  std::optional<std::int64_t> rows{};

  [[nodiscard]] std::string line() const;
  /// Whatever their letter case, which a spreadsheet may change.
  [[nodiscard]] bool has_claims_of(const file_header& other) const;
};

std::string line_of(const row& result, const row_format& format);

/// An output that begins with a sweep's header.
class writer : public output {
public:
  /// Refuses if another process is writing the file.
  writer(const std::filesystem::path& file, file_header header);

  /// Puts the count of rows in the header, and finishes.
  void complete(std::int64_t rows);

private:
  file_header header_;
};

} // namespace tdmacheck::sweep
