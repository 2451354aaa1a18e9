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
  std::optional<z3::expr> actor;
  std::optional<z3::expr> delay;

  /// What must hold for the step to happen. Call it once all node terms are known.
  std::vector<z3::expr> conditions();

private:
  struct reception;

  void start();
  void wait();
  void act(const family::action& action);
  void receive(const typed::automaton& process, const family::action& action, const z3::expr& starter);
  z3::expr received(const reception& heard, std::size_t variable, const z3::expr& node);
  symbolic_state taken(const typed::automaton& process, const typed::edge& edge, symbolic_state from,
                       const z3::expr& node);
  z3::expr enabled(const typed::automaton& process, const typed::edge& edge, const z3::expr& node);
  environment inside(const typed::automaton& process, const typed::edge* edge, const symbolic_state& state,
                     const z3::expr& node);
  z3::expr location(const symbolic_state& state, const typed::automaton& process, const z3::expr& node) const;

  encoder& encode_;
  term_factory& terms_;
  std::vector<z3::expr> guards_;
};

/// Encodes every part of the model once, so that what cannot be is refused even where no claim reads it.
void require_encodable(const script& proof, const family& model);

} // namespace tdmacheck::proof
