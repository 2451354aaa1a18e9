#pragma once

#include "model/footprint.hpp"

#include <map>

namespace tdmacheck::model {

/// The `count` cells from any of the `addresses` on.
id_set cells_from(const program& code, interval addresses, std::size_t count);

/// What a piece of code does to memory.
struct flow {
  /// The cells that it may read before it has written them.
  id_set exposed{};
  /// Those that it writes on every path.
  id_set written{};
  bool may_return = false;
};

/// A statement such as `n++` or `n = n + k`, whose value nothing uses.
struct increment {
  term_id statement;
  term_id amount;
  id_set cells;
};

/// Which values an update takes over from earlier transitions, and which it replaces.
class data_flow {
public:
  /// An assignment to the cells `ignored` counts as nothing, if it cannot fail.
  explicit data_flow(const network& net, id_set ignored = {});

  /// A receiver's update runs after the sender's, so what all senders on its channel write counts as its own.
  flow of_update(const edge& e);

  /// The cells that the updates so far read, other than to increment them.
  [[nodiscard]] const id_set& read() const { return read_; }
  [[nodiscard]] const std::vector<increment>& increments() const { return increments_; }

private:
  enum class use : std::uint8_t { needed, dropped };

  [[nodiscard]] interval channels_of(const edge& e) const;
  [[nodiscard]] id_set cells_at(term_id address, std::uint32_t count) const;
  flow reading(const id_set& cells);
  [[nodiscard]] flow writing(term_id address, std::uint32_t count) const;
  flow operands(term_id a, term_id b);
  /// What the statement adds to its target, or takes from it.
  [[nodiscard]] std::optional<term_id> amount_of(const term& t) const;
  [[nodiscard]] bool is_idle(const term& statement) const;
  flow of(term_id id, use value);
  flow by_opcode(const term& t, use value);

  const network& net_;
  const program& code_;
  id_set ignored_;
  /// By channel, what all its senders write.
  std::map<std::int64_t, id_set> sent_;
  std::map<std::pair<term_id, use>, flow> known_;
  id_set read_;
  std::vector<increment> increments_;
};

} // namespace tdmacheck::model
