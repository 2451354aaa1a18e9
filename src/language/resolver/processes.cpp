#include "language/resolver/resolver.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::language {
namespace {

using detail::resolver;
using typed::scope;
using typed::symbol;
using declared_form = syntax::declaration::form;
using type_form = typed::type::form;

bool is_clock_or_channel(const typed::type& of) {
  return of.leaf().kind == type_form::clock || of.leaf().kind == type_form::channel;
}

/// UPPAAL 3 passes every variable to a template by reference, and has no `&` to say so. A model counts as
/// such only if it has a form that later versions lack, and none that they added.
bool is_version_3(const syntax::document& written) {
  bool has_old_form = written.has_version_3_form;
  for (const syntax::declaration& declared : written.declarations) {
    if (declared.kind == declared_form::function || declared.kind == declared_form::type)
      return false;
    for (const syntax::variable& parameter : declared.parameters) {
      if (parameter.reference)
        return false;
      has_old_form |=
          parameter.of.kind == syntax::type::base::clock || parameter.of.kind == syntax::type::base::channel;
    }
  }
  return has_old_form;
}

/// Resolves the global declarations, and then each template and instance, which see them all.
class document_resolver {
public:
  explicit document_resolver(const syntax::document& written)
      : written_(written), is_version_3_(is_version_3(written)) {}

  typed::document run() && {
    globals_.outer = resolver(result_.nodes).predefined_names();
    result_.names = &globals_;
    result_.start = written_.start;
    result_.vectors = written_.vectors;
    declare_globals();
    for (std::size_t level = 0; level < written_.system.size(); ++level)
      for (const syntax::identifier& listed : written_.system[level])
        add_to_system(listed, static_cast<int>(level));
    // A mistake in what the system does not use stops nothing, unless a claim makes it an observer.
    for (auto& [named, process] : processes_)
      if (!process.is_resolved && process.written->kind == declared_form::process)
        try {
          resolve_template(*named, process, true);
        } catch (const input_error& error) {
          process.maker->refusal = error.what();
        }
    return std::move(result_);
  }

private:
  struct pending {
    const syntax::declaration* written;
    typed::process_maker* maker;
    bool is_resolved = false;
  };

  void declare_globals() {
    resolver names(result_.nodes);
    for (const syntax::declaration& declared : written_.declarations) {
      if (declared.kind != declared_form::process && declared.kind != declared_form::instance) {
        names.declare(declared, globals_, result_.globals);
        continue;
      }
      typed::process_maker& maker = result_.nodes.makers.emplace_back();
      // Only what is declared already can be instantiated, which rules out a cycle.
      if (declared.kind == declared_form::instance)
        maker.called = &resolver::lookup(declared.expressions[0].operands[0].name,
                                         declared.expressions[0].where, globals_);
      const symbol* named = names.define({.kind = symbol::role::process,
                                          .name = declared.subject.name,
                                          .where = declared.subject.where,
                                          .maker = &maker},
                                         globals_);
      processes_.emplace(named, pending{&declared, &maker});
    }
  }

  void add_to_system(const syntax::identifier& listed, int priority) {
    const symbol& named = resolver::lookup(listed.name, listed.where, globals_);
    if (named.kind != symbol::role::process)
      listed.where.refuse("'{}' is not a process", listed.name);
    if (named.maker->is_listed)
      listed.where.refuse("the process {} is listed twice", listed.name);
    processes_.at(&named).maker->is_listed = true;

    std::vector<const symbol*> chain;
    for (const symbol* each = &named; processes_.contains(each) && !processes_.at(each).is_resolved;
         each = each->maker->called)
      chain.push_back(each);
    for (auto each = chain.rbegin(); each != chain.rend(); ++each) {
      pending& process = processes_.at(*each);
      if (process.written->kind == declared_form::process)
        resolve_template(**each, process, false);
      else
        resolve_instance(process);
    }
    for (const symbol* free : named.maker->parameters)
      if (!free->of->is_domain() || (free->is_reference && !free->read_only))
        free->where.refuse("'{}' must range over a bounded integer type, such as int[0,3], or be given an "
                           "argument in an instance",
                           free->name);
    result_.system.push_back({&named, listed.where, priority});
  }

  static void declare_parameters(resolver& names, const pending& process, scope& in) {
    for (const syntax::variable& written : process.written->parameters) {
      symbol parameter{.name = written.name, .where = written.where};
      parameter.of = names.type_of(written, in);
      if (parameter.of->kind == type_form::nothing)
        written.where.refuse("a variable cannot be void");
      // A clock or channel has no value to pass, so a missing & can mean only one thing.
      parameter.is_reference = written.reference || is_clock_or_channel(*parameter.of);
      // An instance only hands its parameters on.
      parameter.read_only = resolver::is_constant(written.of, in) ||
                            (process.written->kind == declared_form::instance && !parameter.is_reference);
      if (parameter.read_only && !parameter.is_reference)
        parameter.kind = symbol::role::constant;
      process.maker->parameters.push_back(names.define(std::move(parameter), in));
    }
  }

  [[nodiscard]] typed::expression argument_for(const symbol& parameter, typed::expression argument) const {
    if (argument.has_effects)
      argument.where.refuse("the argument for '{}' may not have side effects", parameter.name);
    if (!argument.reads_state || (parameter.is_reference && argument.is_place))
      return detail::passed(std::move(argument), parameter);
    if (parameter.read_only || !argument.is_writable)
      argument.where.refuse("the argument for '{}' must be a constant", parameter.name);
    if (!is_version_3_)
      argument.where.refuse("'{0}' is passed by value, so its argument must be a constant; to share the "
                            "variable, declare it as '&{0}'",
                            parameter.name);
    symbol as_reference = parameter;
    as_reference.is_reference = true;
    return detail::passed(std::move(argument), as_reference);
  }

  void resolve_instance(pending& process) {
    process.is_resolved = true;
    typed::process_maker& maker = *process.maker;
    const syntax::expression& call = process.written->expressions[0];
    const typed::process_maker* called = maker.called->maker;
    if (called == nullptr || called->parameters.size() != call.operands.size() - 1)
      call.where.refuse("'{}' is not a process with {}", call.operands[0].name,
                        counted(std::ssize(call.operands) - 1, "parameter"));
    resolver names(result_.nodes);
    scope inner{&globals_};
    declare_parameters(names, process, inner);
    for (std::size_t k = 0; k < called->parameters.size(); ++k)
      maker.arguments.push_back(
          argument_for(*called->parameters[k], names.expression(call.operands[k + 1], inner)));
    maker.body = called->body;
  }

  static typed::edge resolve_edge(resolver& names, const syntax::edge& written,
                                  const std::map<std::string_view, std::uint32_t>& locations,
                                  const scope& in) {
    const auto number_of = [&](const syntax::identifier& end) {
      const auto found = locations.find(end.name);
      if (found == locations.end())
        end.where.refuse("the process has no location '{}'", end.name);
      return found->second;
    };
    typed::edge result{.where = written.source.where, .event = written.event};
    result.source = number_of(written.source);
    result.target = number_of(written.target);
    scope selected{&in};
    result.selects = names.bind(written.selects, selected);
    if (written.guard)
      result.guard = names.number(*written.guard, selected);
    if (written.sync) {
      typed::expression channel = names.expression(written.sync->channel, selected);
      if (channel.of->kind != type_form::channel)
        written.sync->channel.where.refuse("only a channel can synchronise");
      result.sync = typed::synchronisation{std::move(channel), written.sync->sends};
    }
    if (written.update) {
      scope inner{&selected};
      result.update = names.statement(*written.update, inner);
    }
    return result;
  }

  void resolve_template(const symbol& named, pending& process, bool as_observer) {
    process.is_resolved = true;
    const syntax::declaration& written = *process.written;
    typed::automaton& body = result_.nodes.automata.emplace_back();
    body.name = &named;
    body.members.outer = &globals_;
    process.maker->body = &body;
    resolver names(result_.nodes);
    names.owner = &body;
    names.sees_processes = as_observer;
    declare_parameters(names, process, body.members);
    for (const syntax::declaration& local : written.locals)
      names.declare(local, body.members, body.locals);

    std::map<std::string_view, std::uint32_t> numbers;
    for (const syntax::location& place : written.locations) {
      if (!numbers.emplace(place.name, body.locations.size()).second)
        place.where.refuse("the location '{}' is declared twice", place.name);
      body.locations.push_back({.name = place.name,
                                .where = place.where,
                                .initial = place.initial,
                                .urgent = place.urgent,
                                .committed = place.committed,
                                .is_branchpoint = place.branchpoint,
                                .labels = place.labels});
      if (place.invariant)
        body.locations.back().invariant = names.number(*place.invariant, body.members);
    }
    if (std::ranges::none_of(body.locations, &typed::location::initial))
      named.where.refuse("the process '{}' has no initial location", named.name);
    for (const syntax::edge& edge : written.edges)
      body.edges.push_back(resolve_edge(names, edge, numbers, body.members));
    // Location names are for queries alone, so they come last and hide nothing from the edges.
    for (const syntax::location& place : written.locations)
      names.define({.kind = symbol::role::location,
                    .name = place.name,
                    .where = place.where,
                    .number = numbers.at(place.name)},
                   body.members);
  }

  const syntax::document& written_;
  bool is_version_3_;
  typed::document result_;
  scope& globals_ = result_.nodes.scopes.emplace_back();
  std::map<const symbol*, pending> processes_;
};

} // namespace

typed::document resolve(const syntax::document& written) { return document_resolver(written).run(); }

typed::expression resolve_in_query(const syntax::expression& written, const typed::document& model,
                                   typed::arena& nodes) {
  resolver names(nodes);
  names.sees_processes = true;
  typed::expression result = names.expression(written, *model.names);
  if (!result.of->is_time())
    detail::require_number(result);
  return result;
}

const symbol& resolve_observer(const syntax::identifier& name, const typed::document& model) {
  const symbol& named = resolver::lookup(name.name, name.where, *model.names);
  if (named.kind != symbol::role::process || named.maker->is_listed)
    name.where.refuse("'{}' must be a template that the system line does not list", name.name);
  if (!named.maker->refusal.empty())
    throw input_error("{}", named.maker->refusal);
  return named;
}

} // namespace tdmacheck::language
