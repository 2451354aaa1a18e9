#pragma once

#include "explore/symmetry/exchange.hpp"

#include <unordered_map>

namespace tdmacheck::explore::symmetry {

/// The analysis met what it does not handle, or has used up its work. Then nothing more is proved.
class out_of_reach : public std::exception {};

using form_id = std::uint32_t;
using form_list = std::vector<form_id>;

struct form {
  enum class shape : std::uint8_t {
    constant,  ///< data.low
    cell,      ///< what the cell data.low holds in the state at hand
    swapped,   ///< its part, with the values data.low and data.high swapped
    cases,     ///< a condition and a value, again and again; the conditions exclude each other
    sum,       ///< data.low and all parts
    operation, ///< the syntax::op data.low on two parts
    // Conditions, which are 0 or 1.
    within,     ///< its part lies in data
    equal,      ///< of two parts
    negation,   ///< of a condition
    all,        ///< of conditions
    fails,      ///< its part, an operation, is a run-time error
    clock_test, ///< the parts are those of a model::clock_atom, and data.low is its strictness
    deadlock,   ///< no transition is possible
    // These have no value, and are only compared.
    clock,   ///< number data.low
    channel, ///< number data.low
    write,   ///< a cell or a clock, and what it is given
    tuple,
  };
  shape kind = shape::constant;
  model::interval data{};
  form_list parts{};

  friend bool operator==(const form&, const form&) = default;
};

/// Functions of a state, each kept once, so that equal numbers mean equal functions. The constructors
/// rewrite towards a normal form, which lets many equal functions get equal numbers too.
///
/// A form may be undefined in a state: no case applies, or an operation fails. A conjunction with a false
/// part is false all the same. Every rewriting keeps the value wherever there is one.
class normal_forms {
public:
  static constexpr form_id zero = 0;
  static constexpr form_id one = 1;

  struct alternative {
    form_id condition;
    form_id value;
    friend auto operator<=>(alternative, alternative) = default;
  };
  using alternatives = std::vector<alternative>;

  normal_forms();

  /// Throws out_of_reach once the work has passed its limit.
  void spend(std::size_t work);
  [[nodiscard]] std::size_t spent() const { return spent_; }
  void limit_work_to(std::size_t total) { most_work_ = total; }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  /// The reference stays valid.
  [[nodiscard]] const form& operator[](form_id id) const { return *entries_[id].content; }
  [[nodiscard]] model::interval range_of(form_id id) const { return entries_[id].range; }
  [[nodiscard]] std::optional<std::int64_t> known(form_id id) const;
  [[nodiscard]] bool is_condition(form_id id) const;
  /// Of a form whose shape is `cases`.
  [[nodiscard]] alternatives cases_of(form_id id) const;

  form_id constant(std::int64_t value);
  form_id cell(model::cell_id id, model::interval range);
  form_id swapped(form_id value, id_pair ids);
  form_id cases(alternatives all_cases);
  form_id choose(form_id condition, form_id then, form_id otherwise);
  /// Any binary operator but those of logic. The operands are not both constant.
  form_id operation(model::syntax::op arithmetic, form_id a, form_id b);

  form_id within(form_id value, model::interval range);
  form_id truth(form_id value) { return negation(within(value, {0, 0})); }
  form_id equal(form_id a, form_id b);
  form_id negation(form_id condition);
  form_id all(const form_list& conditions);
  form_id any(form_list conditions);

  /// For the shapes from `fails` on, which nothing rewrites.
  form_id plain(form content);
  form_id tuple(form_list parts) { return plain({.kind = form::shape::tuple, .parts = std::move(parts)}); }
  /// A tuple in which neither order nor repetition counts.
  form_id set(form_list parts);

private:
  struct entry {
    const form* content;
    /// Holds every value that it can take.
    model::interval range;
    std::uint32_t height;
  };
  struct hasher {
    std::size_t operator()(const form& content) const;
  };

  form_id intern(form content, model::interval range);
  /// The value as a sum, maybe of one part or of none.
  [[nodiscard]] form addends_of(form_id value) const;
  form_id sum(form addends);
  form_id add(form_id a, form_id b);
  /// What `more` adds to `base`, if it is a sum that has all the parts of `base`.
  std::optional<form_id> excess(form_id more, form_id base);
  /// The condition that `test` gives for the case of `value` that applies.
  template <class Test>
  form_id test_cases(form_id value, const Test& test);

  std::unordered_map<form, form_id, hasher> numbers_;
  std::vector<entry> entries_;
  std::size_t spent_ = 0;
  std::size_t most_work_ = SIZE_MAX;
};

} // namespace tdmacheck::explore::symmetry
