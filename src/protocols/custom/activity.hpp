#pragma once

#include "explore/reach/question.hpp"
#include "protocol/automata.hpp"

namespace tdmacheck::custom {

/// Notes whether a model shows its signs of life.
class activity {
public:
  /// `signs` must outlive it.
  activity(model::instance& system, std::span<const protocol::sign_of_life> signs);

  /// One for each sign and node. They are incidental.
  [[nodiscard]] std::vector<explore::sought> goals() const;
  void note_reached(std::size_t goal) { watches_[goal].is_seen = true; }

  /// Once a search has seen the whole graph: what never happens, in words; nothing if all is well.
  [[nodiscard]] std::optional<std::string> what_never_happens() const;

private:
  struct watch {
    const protocol::sign_of_life* sign = nullptr;
    const std::string* node = nullptr;
    model::formula is_shown{};
    bool is_seen = false;
  };

  std::span<const protocol::sign_of_life> signs_;
  std::vector<watch> watches_;
};

} // namespace tdmacheck::custom
