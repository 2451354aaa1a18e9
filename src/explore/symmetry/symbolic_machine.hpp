#pragma once

#include "explore/symmetry/normal_forms.hpp"
#include "model/machine.hpp"
#include "model/network.hpp"

namespace tdmacheck::explore::symmetry {

/// Does what model::machine does, on all states at once: symbolic execution, with calls inlined and loops
/// unrolled. It works through an exchange: the code runs on the exchanged state, and what it writes is
/// exchanged back.
///
/// Doubles, a clock that is given another's value, and a meta variable that carries a value from one update
/// to the next are out_of_reach.
class symbolic_machine {
public:
  struct result {
    /// It means something only where the code does not fault.
    form_id value;
    /// Holds exactly in the states where the code is a run-time error.
    form_id faults;
  };

  /// A cell that `varies` does not mark holds its initial value in every state.
  symbolic_machine(const model::network& net, const std::vector<bool>& varies, const exchange& through,
                   normal_forms& forms)
      : net_(net), varies_(varies), through_(through), forms_(forms), arithmetic_(net.code, {}) {}

  /// A term that must not change the state.
  result value(model::term_id id);
  /// A term that gives the number of a clock or of a channel, as `named` says.
  result name(model::term_id id, form::shape named);
  /// Runs the updates one after the other. The value is the set of their writes.
  result run(std::initializer_list<model::term_id> updates);

private:
  /// What has been written so far. The clocks follow the cells, and hold what they are set to.
  using memory = boost::container::flat_map<model::cell_id, form_id>;
  /// A way out of a function, or round a loop.
  struct departure {
    form_id condition;
    memory written;
  };
  /// Where control is in the current function.
  struct frame {
    /// The function is called at all.
    form_id entered = normal_forms::one;
    /// The conditions of the enclosing branches and loops.
    form_list path{};
    /// Some return statement has been taken.
    form_id returned = normal_forms::zero;
    /// The first whose condition holds is the one taken.
    std::vector<departure> returns{};
  };

  void start(bool may_write);
  form_id evaluate(model::term_id id);
  form_id evaluate_statement(const model::term& t);
  form_id calculate(const model::term& t, form_id a, form_id b);
  form_id index(const model::term& t);
  form_id modify(const model::term& t);
  form_id on_blocks(const model::term& t);
  form_id reset(const model::term& t);
  template <class Then, class Otherwise>
  form_id branch(form_id condition, const Then& then, const Otherwise& otherwise);
  void loop(const model::term& t);
  void invoke(model::term_id body);
  /// Takes on `other` where its condition holds.
  void merge(departure other);
  /// Control gets here, unless there was a fault before.
  form_id reached();
  /// It is a run-time error if control gets here and `condition` fails.
  void require(form_id condition);

  /// The constants that an address can be, each with its condition.
  normal_forms::alternatives addresses(form_id address);
  [[nodiscard]] model::cell_id cell_at(form_id address, std::uint32_t offset) const;
  [[nodiscard]] bool is_local(model::cell_id slot) const;
  /// What the cell or clock holds if nothing has written it.
  form_id untouched(model::cell_id slot);
  form_id read(const memory& written, model::cell_id slot);
  form_id load(form_id address, std::uint32_t offset = 0);
  void write(model::cell_id slot, form_id condition, form_id to);
  void store(form_id address, form_id to, std::uint32_t offset = 0);

  const model::network& net_;
  const std::vector<bool>& varies_;
  const exchange& through_;
  normal_forms& forms_;
  model::machine arithmetic_;

  bool may_write_ = false;
  /// Unset where control cannot get to: after a return, or a certain fault.
  std::optional<memory> now_;
  frame frame_;
  form_list faults_;
};

} // namespace tdmacheck::explore::symmetry
