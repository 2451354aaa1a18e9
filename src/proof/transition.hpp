#pragma once

#include "proof/encoder.hpp"

namespace tdmacheck::proof {

inline constexpr std::string_view initial_action = "init";
inline constexpr std::string_view delay_action = "delay";

/// One step of the family, from any state or into the initial one.
class transition {
public:
  /// `action` is one of those two, one of the family's, or empty for no step at all.
  transition(encoder& encode, std::string_view action);
  transition(const transition&) = delete;

  symbolic_state before;
  symbolic_state after;
  /// The index of the channel, or else the node that starts the step, if there is either.
  std::optional<z3::expr> actor;
  std::optional<z3::expr> delay;

  /// What must hold for the step to happen. Call it once all node terms are known.
  std::vector<z3::expr> conditions();

private:
  struct reception;

  /// One process on one edge, with values for its id and selects.
  struct move {
    family::labelled_edge along;
    z3::expr node;
    environment names;
  };

  /// A move, and the condition under which it is part of the step.
  struct chosen_move {
    z3::expr is_chosen;
    move made;
  };

  void start();
  void wait();
  void act(const family::action& action);
  void name_actor(const family::action& action);
  std::vector<chosen_move> choose_among(const std::vector<family::labelled_edge>& edges,
                                        const z3::expr& node);
  void shake_hands(const family::action& action, const std::vector<chosen_move>& senders);
  void receive(const typed::automaton& process, const symbol* channel,
               const std::vector<chosen_move>& senders);
  z3::expr received(const reception& heard, std::size_t variable, const z3::expr& index);
  z3::expr is_sender(const typed::automaton& process, const z3::expr& node,
                     const std::vector<chosen_move>& senders);
  move move_along(const family::labelled_edge& along, const z3::expr& node);
  symbolic_state taken(const move& made, symbolic_state from);
  z3::expr enabled(const move& made, polarity sign);
  void add_conditions_of(const typed::automaton& process, const z3::expr& node, std::vector<z3::expr>& all);
  z3::expr location(const symbolic_state& state, const typed::automaton& process, const z3::expr& node) const;

  encoder& encode_;
  term_factory& terms_;
  std::vector<z3::expr> guards_;
  std::vector<chosen_move> moves_;
  /// The node that starts the step, unless a single process does.
  std::optional<z3::expr> starter_;
  /// That some process of the step comes from a committed location. Unset if there is no step.
  std::optional<z3::expr> leaves_committed_;
};

/// Encodes every part of the model once, so that what cannot be is refused even where no claim reads it.
void require_encodable(const script& proof, const family& model);

} // namespace tdmacheck::proof
