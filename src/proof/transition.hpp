#pragma once

#include "proof/encoder.hpp"

namespace tdmacheck::proof {

/// One step of the family, from any state or into the initial one.
class transition {
public:
  /// `action` is "init", "delay", one of the family's, or empty for no step at all.
  transition(encoder& terms, const std::string& action);

  symbolic_state before;
  symbolic_state after;
  std::optional<z3::expr> actor;
  std::optional<z3::expr> delay;

  /// What must hold for the step to happen. Call it once all node terms are known.
  z3::expr_vector conditions();

private:
  void start();
  void wait();
  void act(const family::action& action);
  void receive(const syntax::declaration& process, const family::action& action, const z3::expr& starter);
  symbolic_state taken(const syntax::declaration& process, const syntax::edge& e, symbolic_state from,
                       const z3::expr& node);
  z3::expr enabled(const syntax::declaration& process, const syntax::edge& e, const z3::expr& node,
                   polarity sign);
  environment inside(const syntax::declaration& process, const syntax::edge* e, const symbolic_state& state,
                     const z3::expr& node);

  encoder& e_;
  z3::expr_vector guards_;
};

} // namespace tdmacheck::proof
