#pragma once

#include "study/sweep/shipping_mark.hpp"

#include <bitset>

namespace tdmacheck::sweep {

/// The verdicts, gathered row by row.
class verdict_map {
public:
  /// Both must outlive it.
  verdict_map(const row_format& format, const map_layout& layout);

  void add(const row& result);
  /// Adds a picture for each panel.
  void show(document::result& out, const shipping_mark& mark) const;

private:
  /// There is a pen for each. More constraints than this have one boundary together.
  static constexpr std::size_t most_boundaries = 3;

  /// What occurs at some point of it.
  struct cell {
    bool safe = false;
    bool unsafe = false;
    bool unknown = false;
    std::bitset<most_boundaries> failing{};
    bool contradicts = false;

    [[nodiscard]] bool is_empty() const { return !safe && !unsafe && !unknown; }
    [[nodiscard]] document::paint fill() const;
  };

  void draw_boundary(document::picture& out, std::int64_t panel, std::size_t constraint) const;
  void mark_contradictions(document::picture& out, std::int64_t panel) const;
  [[nodiscard]] std::vector<document::legend_entry> legend() const;

  const row_format& format_;
  const map_layout& layout_;
  std::vector<cell> cells_;
  bool has_errors_ = false;
  /// Of the user's constraints, or else of the published ones while those speak of every row.
  std::vector<std::string> boundaries_;
};

} // namespace tdmacheck::sweep
