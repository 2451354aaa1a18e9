#pragma once

#include "model/machine.hpp"

#include <cassert>

namespace tdmacheck::explore {

using state_key = std::vector<std::uint64_t>;

/// Packs the locations and integers of a state into as many bits as their ranges need.
class state_codec {
public:
  /// Some of the bits of one word of a key.
  struct bits {
    std::uint32_t word = 0;
    std::uint64_t mask = 0;
  };

  explicit state_codec(const model::program& code);

  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] state_key encode(const model::machine& state) const;
  void decode(const std::uint64_t* key, model::machine& state) const;

  /// Where a cell is kept; the mask is 0 if it is not. If its bits are 0, it has the lowest value of its
  /// range.
  [[nodiscard]] bits bits_of(model::cell_id cell) const;

  /// Brings `key` from before the machine's logged writes to after them.
  void update(state_key& key, const model::machine& state) const {
    for (const model::machine::write& w : state.writes())
      if (const std::uint32_t k = field_of_[w.target]; k != unpacked)
        put(key, fields_[k], state);
  }

private:
  static constexpr std::uint32_t unpacked = UINT32_MAX;

  struct field {
    std::uint64_t low;
    std::uint64_t mask;
    model::cell_id cell;
    std::uint32_t word;
    std::uint32_t shift;
  };

  static void put(state_key& key, const field& f, const model::machine& state) {
    const std::uint64_t offset = static_cast<std::uint64_t>(state.memory[f.cell]) - f.low;
    assert(offset <= f.mask && f.word < key.size());
    key[f.word] = (key[f.word] & ~(f.mask << f.shift)) | offset << f.shift;
  }

  std::vector<field> fields_;
  std::vector<std::uint32_t> field_of_;
  std::uint32_t words_ = 1;
};

} // namespace tdmacheck::explore
