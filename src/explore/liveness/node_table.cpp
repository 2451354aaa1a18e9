#include "explore/liveness/node_table.hpp"

#include <cassert>

namespace tdmacheck::explore {

node_table::node_table(std::size_t key_words, const zone::space& zones, const budget& limits)
    : key_words_(key_words), space_(zones), states_(key_words, zones, limits),
      records_(sizeof(head) + zones.packed_bytes(), limits), demands_(zones.packed_bytes()),
      unpacked_(zones) {}

void node_table::write_spare(state_id state, const zone::dbm& z) {
  assert(z.where() == space_);
  if (size_ == records_.size())
    records_.add();
  head_of(size_) = {.state = state};
  z.pack(matrix(size_));
}

std::optional<node_table::match> node_table::add(const state_key& key, const zone::dbm& z) {
  assert(first_maximal_.empty());
  const state_id state = states_.intern(cursor_, key);
  if (state >= first_excluded_ || states_.includes(cursor_, state, z))
    return std::nullopt;
  write_spare(state, z);
  const std::string_view content(records_.at<char>(size_, offsetof(head, state)),
                                 sizeof(state_id) + space_.packed_bytes());
  const auto [entry, is_new] = by_content_.try_emplace(content, size_);
  if (is_new)
    ++size_;
  return match{.node = entry->second};
}

std::optional<node_id> node_table::find_simulating(node_id first, const zone::dbm& z,
                                                   const zone::lu_bounds& bounds) {
  if (first == none)
    return std::nullopt;
  z.pack_demands(bounds, demands_.data());
  for (node_id other = first; other != none; other = head_of(other).next)
    if (space_.compare_packed(demands_.data(), matrix(other)).subset)
      return other;
  return std::nullopt;
}

node_table::match node_table::cover(const state_key& key, const zone::dbm& z, const zone::lu_bounds* bounds) {
  assert(by_content_.empty() && first_excluded_ == none);
  const state_id state = states_.intern(cursor_, key);
  if (state >= first_maximal_.size())
    first_maximal_.resize(state + 1, none);
  node_id& first = first_maximal_[state];
  write_spare(state, z);

  match added{.node = size_};
  for (node_id* entry = &first; *entry != none;) {
    const node_id other = *entry;
    const zone::relation r = space_.compare_packed(matrix(added.node), matrix(other));
    if (r.subset) {
      assert(added.replaced == none); // No zone of the list includes another.
      return {.node = other, .is_exact = r.superset};
    }
    if (r.superset) {
      head_of(other).replacement = added.node;
      added.replaced = other;
      *entry = head_of(other).next;
    } else {
      entry = &head_of(other).next;
    }
  }
  // One that has replaced others must stay in their place.
  if (bounds != nullptr && added.replaced == none)
    if (const std::optional<node_id> other = find_simulating(first, z, *bounds))
      return {.node = *other, .is_exact = false};
  head_of(added.node).next = std::exchange(first, added.node);
  ++size_;
  return added;
}

void node_table::confine_to(const node_table& other, std::span<const node_id> nodes) {
  assert(size_ == 0 && other.key_words_ == key_words_);
  first_excluded_ = 0;
  state_key key(key_words_);
  for (const node_id node : nodes) {
    std::copy_n(other.key_of(node), key_words_, key.begin());
    const state_id state = states_.intern(cursor_, key);
    assert(state <= first_excluded_);
    first_excluded_ = std::max(first_excluded_, state + 1);
  }
}

void node_table::abandon(node_id node) {
  unpacked_.unpack(matrix(node));
  states_.insert(cursor_, head_of(node).state, unpacked_);
}

bool node_table::is_abandoned(node_id node) {
  unpacked_.unpack(matrix(node));
  return states_.includes(cursor_, head_of(node).state, unpacked_);
}

void node_table::clear() {
  assert(first_maximal_.empty());
  by_content_ = decltype(by_content_)();
  size_ = 0;
}

} // namespace tdmacheck::explore
