#include "protocols/gmac/messages/forest.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac::lineage {

forest::forest(const timetable& receptions) : frame_(receptions.frame()), nodes_(receptions.nodes()) {
  for (node_id node = 0; node < nodes_.size(); ++node) {
    const message sent = receptions.first_message(node);
    const message heard = receptions.parent(sent);
    nodes_[node].parent = heard.sender;
    nodes_[node].gap = sent.at - heard.at;
  }
  std::vector<node_id> path;
  for (node_id node = 0; node < nodes_.size(); ++node)
    attach(node, path);
}

// A node has one parent, so following it needs no general graph search. `solve slots` builds a forest for
// each assignment that it tries.
void forest::attach(node_id start, std::vector<node_id>& path) {
  node_id end = start;
  for (; nodes_[end].state == progress::unseen; end = nodes_[end].parent) {
    nodes_[end].state = progress::on_path;
    path.push_back(end);
  }
  if (nodes_[end].state == progress::on_path)
    close_cycle(end, path);
  for (; !path.empty(); path.pop_back())
    hang_below_parent(nodes_[path.back()]);
}

void forest::close_cycle(node_id first, std::vector<node_id>& path) {
  length around;
  for (; nodes_[first].state == progress::on_path; path.pop_back()) {
    const node_id node = path.back();
    entry& member = nodes_[node];
    if (member.parent != node) // A node that hears nobody follows itself, which is no hop.
      ++around.hops;
    around.slots += member.gap;
    member.state = progress::attached;
    member.anchor = node;
    member.jump = node;
    member.cycle = cycles_.size();
    member.along = around;
  }
  assert(around.slots % frame_ == 0);
  cycles_.push_back(around);
}

void forest::hang_below_parent(entry& child) {
  const entry& parent = nodes_[child.parent];
  assert(parent.state == progress::attached);
  const entry& far = nodes_[parent.jump];
  const bool jumps_are_equal =
      parent.depth.hops - far.depth.hops == far.depth.hops - nodes_[far.jump].depth.hops;
  child.state = progress::attached;
  child.anchor = parent.anchor;
  child.depth = {.hops = parent.depth.hops + 1, .slots = parent.depth.slots + child.gap};
  child.jump = jumps_are_equal ? far.jump : child.parent;
}

node_id forest::common_ancestor(node_id a, node_id b) const {
  assert(nodes_[a].anchor == nodes_[b].anchor);
  const auto depth = [&](node_id node) { return nodes_[node].depth.hops; };
  if (depth(a) < depth(b))
    std::swap(a, b);
  while (depth(a) > depth(b))
    a = depth(nodes_[a].jump) >= depth(b) ? nodes_[a].jump : nodes_[a].parent;
  while (a != b) {
    if (nodes_[a].jump == nodes_[b].jump) {
      a = nodes_[a].parent;
      b = nodes_[b].parent;
    } else {
      a = nodes_[a].jump;
      b = nodes_[b].jump;
    }
  }
  return a;
}

// Two lineages meet if they join one cycle, and whole turns of it lie between the two places.
std::optional<fork> forest::fork_of(message first, message second) const {
  const entry& a = nodes_[first.sender];
  const entry& b = nodes_[second.sender];
  const slot a_joins = first.at - a.depth.slots;
  const slot b_joins = second.at - b.depth.slots;
  if (a.anchor == b.anchor && a_joins == b_joins) {
    const length common = nodes_[common_ancestor(first.sender, second.sender)].depth;
    return fork{.at = a_joins + common.slots,
                .hops = {a.depth.hops - common.hops, b.depth.hops - common.hops}};
  }
  const entry& a_anchor = nodes_[a.anchor];
  const entry& b_anchor = nodes_[b.anchor];
  const length& around = cycles_[a_anchor.cycle];
  const slot turned = (a_joins - a_anchor.along.slots) - (b_joins - b_anchor.along.slots);
  if (a_anchor.cycle != b_anchor.cycle || turned % around.slots != 0)
    return std::nullopt;
  const std::int64_t hops_ahead =
      turned / around.slots * around.hops + a_anchor.along.hops - b_anchor.along.hops;
  return fork{.at = std::min(a_joins, b_joins),
              .hops = {a.depth.hops + std::max<std::int64_t>(hops_ahead, 0),
                       b.depth.hops + std::max<std::int64_t>(-hops_ahead, 0)}};
}

std::vector<forest::group> forest::groups() const {
  std::vector<group> result;
  result.reserve(cycles_.size());
  for (const length& around : cycles_)
    result.push_back({.nodes = {}, .frames = around.slots / frame_});
  for (node_id node = 0; node < nodes_.size(); ++node)
    result[group_of(node)].nodes.push_back(node);
  return result;
}

} // namespace tdmacheck::gmac::lineage
