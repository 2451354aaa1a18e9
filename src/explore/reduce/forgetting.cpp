#include "explore/reduce/forgetting.hpp"

#include "model/live_cells.hpp"

namespace tdmacheck::explore {
namespace {

/// One entry for each word.
std::vector<state_codec::bits> bits_of(const model::id_set& cells, const state_codec& codec) {
  std::vector<state_codec::bits> words;
  for (auto cell = elements_begin(cells); cell != elements_end(cells); ++cell) {
    const state_codec::bits field = codec.bits_of(*cell);
    if (field.mask == 0)
      continue;
    if (words.empty() || words.back().word != field.word)
      words.push_back(field);
    else
      words.back().mask |= field.mask;
  }
  return words;
}

/// The analysis has to cost little beside reading the model.
bool is_too_large(const model::network& net) {
  constexpr std::size_t most_terms = 500'000;
  constexpr std::size_t most_pairs = 200'000'000;
  std::size_t locations = 0;
  for (const model::process& p : net.processes)
    locations += p.locations.size();
  return net.code.terms.size() > most_terms || locations * net.code.cells.size() > most_pairs;
}

} // namespace

forgetting::forgetting(const model::network& net, std::span<const model::formula> observed,
                       const state_codec& codec) {
  if (net.watcher || is_too_large(net))
    return;
  const model::live_cells live = model::find_live_cells(net, observed);
  bool may_forget = false;
  for (model::cell_id cell = 0; cell < net.code.cells.size(); ++cell)
    may_forget |= codec.bits_of(cell).mask != 0 && !contains(live.always, cell);
  if (!may_forget)
    return;

  always_.resize(codec.words());
  for (const state_codec::bits& kept : bits_of(live.always, codec))
    always_[kept.word] = kept.mask;
  for (std::size_t p = 0; p < net.processes.size(); ++p) {
    process_masks masks{.at = net.processes[p].at, .by_location = {}};
    for (const model::id_set& cells : live.at[p])
      masks.by_location.push_back(bits_of(cells - live.always, codec));
    if (!std::ranges::all_of(masks.by_location, &std::vector<state_codec::bits>::empty))
      processes_.push_back(std::move(masks));
  }
}

} // namespace tdmacheck::explore
