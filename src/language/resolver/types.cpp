#include "language/resolver/resolver.hpp"

#include <algorithm>

namespace tdmacheck::language::detail {

using typed::type;
using form = type::form;

const type* resolver::add_type(type made) {
  constexpr std::uint32_t max_type_depth = 32;
  if (made.element != nullptr)
    made.depth = made.element->depth + 1;
  for (const type::field& part : made.fields)
    made.depth = std::max(made.depth, part.of->depth + 1);
  if (made.depth > max_type_depth)
    made.where.refuse("arrays and structs nest deeper than the limit of {} levels", max_type_depth);
  return &nodes_.types.emplace_back(std::move(made));
}

const type* resolver::range_type(typed::expression low, typed::expression high, const position& where) {
  type made{.kind = form::integer, .where = where};
  made.values = type::range{std::move(low), std::move(high)};
  return add_type(std::move(made));
}

const type* resolver::index_type(typed::expression size) {
  require_number(size);
  const position where = size.where;
  typed::expression last = typed::make(typed::expression::form::arithmetic, typed::basic_type(form::integer),
                                       where, syntax::list(std::move(size), typed::literal(1, where)));
  last.operation = syntax::op::subtract;
  return range_type(typed::literal(0, where), std::move(last), where);
}

const type* resolver::record_type(const syntax::type& written, const scope& in) {
  type record{.kind = form::record, .where = written.where};
  for (const syntax::variable& part : written.fields) {
    const type* of = type_of(part, in);
    if (!of->is_scalar() && !of->is_aggregate())
      part.where.refuse("only integers, booleans, doubles, arrays and structs are supported in a struct");
    record.fields.push_back({part.name, of});
  }
  return add_type(std::move(record));
}

const type* resolver::with_channel_prefixes(const type& named, const syntax::type& written) {
  type made = named;
  made.name = nullptr;
  if (named.kind == form::array) {
    made.element = with_channel_prefixes(*named.element, written);
  } else if (named.kind == form::channel) {
    made.urgent |= written.urgent;
    made.broadcast |= written.broadcast;
  } else {
    written.where.refuse("only a channel can be urgent or broadcast");
  }
  return add_type(std::move(made));
}

bool resolver::is_constant(const syntax::type& written, const scope& in) {
  const symbol* named = in.find(written.name);
  return written.constant || (named != nullptr && named->read_only);
}

bool resolver::is_meta(const syntax::type& written, const scope& in) {
  const symbol* named = in.find(written.name);
  return written.meta || (named != nullptr && named->is_meta);
}

const type* resolver::type_of(const syntax::type& written, const scope& in) {
  using base = syntax::type::base;
  const bool has_channel_prefix = written.urgent || written.broadcast;
  if (has_channel_prefix && written.kind != base::channel && written.kind != base::named)
    written.where.refuse("only a channel can be urgent or broadcast");
  switch (written.kind) {
  case base::integer: {
    if (written.range.empty())
      return add_type({.kind = form::integer, .wide = written.constant});
    typed::expression low = number(written.range[0], in);
    return range_type(std::move(low), number(written.range[1], in), written.where);
  }
  case base::scalar: return index_type(expression(written.range[0], in));
  case base::boolean: return typed::basic_type(form::boolean);
  case base::clock: return typed::basic_type(form::clock);
  case base::channel:
    return add_type({.kind = form::channel, .urgent = written.urgent, .broadcast = written.broadcast});
  case base::nothing: return typed::basic_type(form::nothing);
  case base::real: return typed::basic_type(form::real);
  case base::hybrid: return add_type({.kind = form::real, .hybrid = true});
  case base::record: return record_type(written, in);
  case base::named: break;
  }
  const symbol& named = lookup(written.name, written.where, in);
  if (named.kind != symbol::role::type)
    written.where.refuse("'{}' is not a type", written.name);
  require_usable(named);
  if (has_channel_prefix)
    return with_channel_prefixes(*named.of, written);
  return named.of;
}

const type* resolver::type_of(const syntax::variable& declared, const scope& in) {
  const type* result = type_of(declared.of, in);
  for (auto dimension = declared.dimensions.rbegin(); dimension != declared.dimensions.rend(); ++dimension) {
    const type* index = nullptr;
    if (dimension->kind == syntax::op::type) {
      index = type_of(dimension->bound[0], in);
    } else if (typed::expression size = expression(*dimension, in); size.of->kind == form::type_name) {
      index = size.named->of;
    } else {
      index = index_type(std::move(size));
    }
    if (!index->is_domain())
      dimension->where.refuse("an array needs a positive size or a bounded integer type");
    result = add_type({.kind = form::array, .where = dimension->where, .index = index, .element = result});
  }
  return result;
}

const symbol* resolver::declare_type(const syntax::variable& declared, scope& in) {
  const type* meant = type_of(declared, in);
  type& named = nodes_.types.emplace_back(*meant);
  named.name = define({.kind = symbol::role::type,
                       .name = declared.name,
                       .where = declared.where,
                       .of = &named,
                       .read_only = is_constant(declared.of, in),
                       .is_meta = is_meta(declared.of, in)},
                      in);
  return named.name;
}

std::vector<const symbol*> resolver::bind(std::span<const syntax::variable> variables, scope& in) {
  std::vector<const symbol*> bound;
  for (const syntax::variable& variable : variables) {
    const type* domain = type_of(variable, in);
    if (!domain->is_domain())
      variable.where.refuse("'{}' must range over a bounded integer type, such as int[0,3]", variable.name);
    in.names.erase(variable.name); // As in UPPAAL, the later of two with one name hides the earlier.
    bound.push_back(define({.kind = symbol::role::bound,
                            .name = variable.name,
                            .where = variable.where,
                            .of = domain,
                            .read_only = true},
                           in));
  }
  return bound;
}

} // namespace tdmacheck::language::detail
