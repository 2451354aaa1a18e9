#include "protocols/gmac/messages/forest.hpp"

#include <algorithm>

namespace tdmacheck::gmac::lineage {

forest::forest(const topology& graph, std::span<const slot> tsn, slot frame)
    : graph_(graph), tsn_(tsn), frame_(frame), audible_start_{0}, nodes_(graph.size()) {
  for (node_id i = 0; i < graph.size(); ++i) {
    audible_.push_back(i);
    audible_.insert(audible_.end(), graph.neighbours[i].begin(), graph.neighbours[i].end());
    std::ranges::sort(std::span(audible_).subspan(audible_start_.back()), {},
                      [&](node_id k) { return tsn[k]; });
    audible_start_.push_back(audible_.size());
    const message heard = last_heard(i, tsn[i]);
    nodes_[i].parent = heard.sender;
    nodes_[i].gap = tsn[i] - heard.at;
  }
  for (node_id i = 0; i < graph.size(); ++i)
    attach(i);
}

message forest::last_heard(node_id listener, slot before) const {
  const std::span around(&audible_[audible_start_[listener]],
                         audible_start_[listener + 1] - audible_start_[listener]);
  const slot within = modulo(before, frame_);
  const auto next = std::ranges::lower_bound(around, within, {}, [&](node_id k) { return tsn_[k]; });
  const node_id sender = next == around.begin() ? around.back() : next[-1];
  return {sender, before - within + tsn_[sender] - (next == around.begin() ? frame_ : 0)};
}

void forest::attach(node_id start) {
  constexpr std::int64_t unseen = -1;
  constexpr std::int64_t on_path = -2;
  node_id end = start;
  for (; nodes_[end].depth == unseen; end = nodes_[end].parent) {
    nodes_[end].depth = on_path;
    path_.push_back(end);
  }
  if (nodes_[end].depth == on_path) {
    cycle found{0, 0};
    for (; nodes_[end].depth == on_path; path_.pop_back()) {
      entry& e = nodes_[path_.back()];
      found = {found.hops + 1, found.slots + e.gap};
      e = {e.parent, e.gap, path_.back(), 0, 0, path_.back(), cycles_.size(), found.hops, found.slots};
    }
    cycles_.push_back(found);
  }
  for (; !path_.empty(); path_.pop_back()) {
    entry& e = nodes_[path_.back()];
    const entry& up = nodes_[e.parent];
    const entry& far = nodes_[up.jump];
    const bool equal_jumps = up.depth - far.depth == far.depth - nodes_[far.jump].depth;
    e = {e.parent, e.gap, up.anchor, up.depth + 1, up.distance + e.gap, equal_jumps ? far.jump : e.parent};
  }
}

node_id forest::common_ancestor(node_id a, node_id b) const {
  if (nodes_[a].depth < nodes_[b].depth)
    std::swap(a, b);
  while (nodes_[a].depth > nodes_[b].depth)
    a = nodes_[nodes_[a].jump].depth >= nodes_[b].depth ? nodes_[a].jump : nodes_[a].parent;
  while (a != b) {
    const bool overshoots = nodes_[a].jump == nodes_[b].jump;
    a = overshoots ? nodes_[a].parent : nodes_[a].jump;
    b = overshoots ? nodes_[b].parent : nodes_[b].jump;
  }
  return a;
}

fork forest::fork_of(message sent, node_id listener, message heard) const {
  const entry& a = nodes_[sent.sender];
  const entry& b = nodes_[heard.sender];
  const entry& a_anchor = nodes_[a.anchor];
  const entry& b_anchor = nodes_[b.anchor];
  const cycle& around = cycles_[a_anchor.cycle];
  // Where each lineage joins the cycle. They meet if whole turns of it lie between the two.
  const slot a_joins = sent.at - a.distance;
  const slot b_joins = heard.at - b.distance;
  const slot turned = (a_joins - a_anchor.slots_along) - (b_joins - b_anchor.slots_along);
  if (a_anchor.cycle != b_anchor.cycle || turned % around.slots != 0)
    return {sent.sender, listener};

  const std::int64_t last_hop = heard.sender == listener ? 0 : 1;
  if (a_joins == b_joins) {
    const entry& common = nodes_[common_ancestor(sent.sender, heard.sender)];
    return {sent.sender, listener, a.distance - common.distance, a.depth - common.depth,
            b.depth - common.depth + last_hop};
  }
  const std::int64_t ahead = turned / around.slots * around.hops + a_anchor.hops_along - b_anchor.hops_along;
  return {sent.sender, listener, sent.at - std::min(a_joins, b_joins),
          a.depth + std::max<std::int64_t>(ahead, 0), b.depth + std::max<std::int64_t>(-ahead, 0) + last_hop};
}

std::vector<fork> forest::forks() const {
  std::vector<fork> result;
  result.reserve(audible_.size() - nodes_.size());
  for (node_id j = 0; j < graph_.size(); ++j) {
    const node_id last = audible_[audible_start_[j + 1] - 1];
    message heard{last, tsn_[last] - frame_};
    for (std::size_t k = audible_start_[j]; k < audible_start_[j + 1]; ++k) {
      const message sent = first_message(audible_[k]);
      if (sent.sender != j)
        result.push_back(fork_of(sent, j, heard));
      heard = sent;
    }
  }
  return result;
}

std::vector<forest::group> forest::groups() const {
  std::vector<group> result;
  result.reserve(cycles_.size());
  for (const cycle& c : cycles_)
    result.push_back({{}, c.slots / frame_});
  for (node_id i = 0; i < graph_.size(); ++i)
    result[group_of(i)].nodes.push_back(i);
  return result;
}

} // namespace tdmacheck::gmac::lineage
