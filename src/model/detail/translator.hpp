#pragma once

#include "model/detail/term_builder.hpp"
#include "model/instance.hpp"

#include <deque>
#include <functional>

namespace tdmacheck::model::detail {

inline constexpr std::size_t max_cells = 8'000'000;
inline constexpr std::size_t max_clocks = 2'000;
inline constexpr std::size_t max_processes = 10'000;
inline constexpr std::size_t max_expansions = 16'000'000;

struct scope;
struct function;

/// What a name or an expression stands for.
struct meaning {
  // clang-format off
  enum class form : std::uint8_t {
    number, object, clock_sum, condition, nothing, real, type, function, process_template, process
  };
  // clang-format on
  form kind = form::number;
  /// A number's value, an object's address, or the integer part of a clock sum.
  term_id term = program::zero;
  type_ref type{};
  bool read_only = false;
  /// Whether an object is part of the state, or may be.
  bool in_state = false;
  /// The clocks added and subtracted in a clock sum.
  term_id plus = program::zero;
  term_id minus = program::zero;
  formula condition{};
  const function* callee = nullptr;
  const syntax::declaration* declared = nullptr;
  const scope* members = nullptr;
};

struct scope {
  const scope* outer = nullptr;
  /// Put before the names of objects, as in "Radio(1).".
  std::string prefix{};
  std::map<std::string, meaning, std::less<>> names{};
};

struct function {
  struct parameter {
    type_ref type;
    cell_id first;
    bool reference;
    bool read_only;
  };
  std::vector<parameter> parameters;
  type_ref result_type;
  cell_id result = 0;
  term_id body = program::zero;
  /// A function that does not can be evaluated while translating.
  bool uses_state = false;
};

/// Checks a document's types and builds its network. The methods are grouped by the file that has them.
class translator {
public:
  explicit translator(const budget& limits) : limits_(limits) {}
  [[nodiscard]] const network& result() const { return net_; }

  // processes.cpp
  void translate(const syntax::document& written, const constants& given);
  formula query_predicate(const syntax::expression& e, bool negated);
  term_id query_integer(const syntax::expression& e);

  // claims.cpp
  formula located(bool all, const location_test& wanted);
  void add_observer(const syntax::identifier& name, observer::form kind);
  formula add_timer(std::int64_t period);
  term_builder& builder() { return build_; }

private:
  void add_processes(const syntax::identifier& listed, int priority);
  void instantiate(const syntax::declaration& named, std::vector<meaning> arguments, const std::string& name,
                   int priority);
  void bind(const syntax::variable& parameter, meaning argument, scope& in);
  void add_edge(process& owner, const syntax::edge& written,
                const std::map<std::string, location_id>& locations, const scope& in);
  formula invariant(const syntax::expression& e, const scope& in);
  void set_priorities(const syntax::declaration& declared, const scope& in);
  void add_vectors(const syntax::document& written);

  // declarations.cpp
  void declare(const syntax::declaration& declared, scope& in);
  void declare_variable(const syntax::variable& declared, scope& in);
  void define(scope& in, const std::string& name, const position& where, meaning what);
  type_ref type_of(const syntax::type& written, const scope& in);
  type_ref type_of(const syntax::variable& declared, const scope& in);
  interval domain_of(const syntax::variable& bound, const scope& in);
  meaning allocate(const std::string& name, const type_ref& type, cell::role role, const position& where);
  void add_cells(const data_type& type, cell::role role);
  term_id initialisation(const meaning& target, const syntax::expression& e, const scope& in);
  /// Calls `body` with a scope for each combination of values of `bound`.
  void for_each_value(std::span<const syntax::variable> bound, const scope& in,
                      const std::function<void(const scope&)>& body);

  // functions.cpp
  void declare_function(const syntax::declaration& declared, scope& in);
  term_id statement(const syntax::statement& s, scope& in);
  term_id loop(const syntax::statement& s, const scope& in);
  meaning call(const syntax::expression& e, const scope& in);
  meaning call_function(const function& callee, const syntax::expression& e, const scope& in);

  // expressions.cpp
  meaning resolve(const syntax::expression& e, const scope& in);
  meaning lookup(const std::string& name, const position& where, const scope& in);
  meaning element(const meaning& array, term_id index);
  meaning field(const meaning& record, const data_type::field& part);
  meaning member(const syntax::expression& e, const scope& in);
  meaning arithmetic(const syntax::expression& e, const scope& in);
  meaning comparison(const syntax::expression& e, const scope& in);
  meaning logic(const syntax::expression& e, const scope& in);
  meaning quantifier(const syntax::expression& e, const scope& in);
  meaning conditional(const syntax::expression& e, const scope& in);
  meaning assignment(const syntax::expression& e, const scope& in);
  meaning clock_sum(const meaning& a, const meaning& b, bool subtract, const position& where);
  term_id assign(const meaning& target, const meaning& from, const position& where);
  term_id as_number(const meaning& m, const position& where);
  formula as_formula(meaning m, const position& where);
  term_id number(const syntax::expression& e, const scope& in) { return as_number(resolve(e, in), e.where); }
  formula condition(const syntax::expression& e, const scope& in) {
    return as_formula(resolve(e, in), e.where);
  }
  std::int64_t constant(const syntax::expression& e, const scope& in);
  std::int64_t constant(term_id id, const position& where);

  const budget& limits_;
  network net_;
  term_builder build_{net_.code};
  scope predefined_;
  scope global_;
  /// Each process's own names, by the process's name.
  std::map<std::string, scope> process_scopes_;
  std::deque<function> functions_;
  function* current_function_ = nullptr;
  constants given_;
  std::map<std::string, event_id> events_;
  std::size_t expansions_ = 0;
  bool in_query_ = false;
};

/// Whether two types have the same layout; `exactly` also compares the ranges of their integers.
bool compatible(const data_type& a, const data_type& b, bool exactly);
type_ref integer_type(interval range, bool bounded = true);

} // namespace tdmacheck::model::detail
