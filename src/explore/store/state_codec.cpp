#include "explore/store/state_codec.hpp"

#include <bit>

namespace tdmacheck::explore {

state_codec::state_codec(const model::program& code) : field_of_(code.cells.size(), unpacked) {
  constexpr std::uint32_t word_bits = 64;
  std::uint32_t used = 0;
  for (model::cell_id id = 0; id < code.cells.size(); ++id) {
    const model::cell& c = code.cells[id];
    const auto low = static_cast<std::uint64_t>(c.range.low);
    const auto width =
        static_cast<std::uint32_t>(std::bit_width(static_cast<std::uint64_t>(c.range.high) - low));
    if (c.kind != model::cell::role::state || width == 0)
      continue;
    if (used + width > word_bits) {
      ++words_;
      used = 0;
    }
    field_of_[id] = static_cast<std::uint32_t>(fields_.size());
    fields_.push_back({.low = low,
                       .mask = UINT64_MAX >> (word_bits - width),
                       .cell = id,
                       .word = words_ - 1,
                       .shift = used});
    used += width;
  }
}

state_key state_codec::encode(const model::machine& state) const {
  state_key key(words_);
  for (const field& f : fields_)
    put(key, f, state);
  return key;
}

state_codec::bits state_codec::bits_of(model::cell_id cell) const {
  if (field_of_[cell] == unpacked)
    return {};
  const field& f = fields_[field_of_[cell]];
  return {.word = f.word, .mask = f.mask << f.shift};
}

void state_codec::decode(const std::uint64_t* key, model::machine& state) const {
  for (const field& f : fields_)
    state.memory[f.cell] = static_cast<std::int64_t>((key[f.word] >> f.shift & f.mask) + f.low);
}

} // namespace tdmacheck::explore
