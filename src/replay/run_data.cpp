#include "replay/run_data.hpp"

#include "model/doubles.hpp"
#include "replay/outline.hpp"
#include "replay/run_cursor.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::replay {
namespace {

using document::value;

/// Steps, edges and changed values together.
constexpr std::size_t most_items = 200'000;

/// For a name that is new. Looking it up first would take time in proportion to the object.
void append(value& object, const std::string& name, value member) {
  object.get_ref<value::object_t&>().emplace_back(name, std::move(member));
}

value time_data(wide time, std::int64_t scale) {
  if (time % scale == 0 && time / scale <= INT64_MAX)
    return static_cast<std::int64_t>(time / scale);
  return static_cast<double>(time) / static_cast<double>(scale);
}

value scalar_data(std::int64_t number, bool is_boolean) {
  if (is_boolean)
    return number != 0;
  return number;
}

/// An array whose indices do not begin at 0 is an object, so that they are not lost.
value value_data(const model::data_type& type, std::span<const std::int64_t> cells) {
  if (type.is_real) // An unknown one is a NaN, which is written as null.
    return model::double_of(cells.front());
  if (type.kind == model::data_type::form::integer)
    return scalar_data(cells.front(), type.is_boolean);
  value parts = value::object();
  for (const model::data_type::field& part : type.fields)
    append(parts, part.name, value_data(*part.type, cells.subspan(part.offset, part.type->size)));
  if (!type.element)
    return parts;
  if (type.range.low == 0)
    parts = value::array();
  const std::size_t size = type.element->size;
  for (std::size_t k = 0; k * size < cells.size(); ++k) {
    value element = value_data(*type.element, cells.subspan(k * size, size));
    if (parts.is_array())
      parts.push_back(std::move(element));
    else
      append(parts, std::to_string(type.range.low + static_cast<std::int64_t>(k)), std::move(element));
  }
  return parts;
}

value state_data(const run_cursor& at) {
  const model::network& net = *at.run().net;
  value locations = value::object();
  for (model::process_id p = 0; p < net.processes.size(); ++p)
    append(locations, net.processes[p].name, at.location(p));
  value variables = value::object();
  for (const model::object* each : state_variables(net))
    append(variables, each->name, value_data(*each->type, at.cells_of(*each)));
  value clocks = value::object();
  for (std::size_t x = 1; x < net.clock_names.size(); ++x)
    append(clocks, net.clock_names[x], time_data(at.clock(x), at.run().scale));
  return {{"time", time_data(at.time(), at.run().scale)},
          {"locations", std::move(locations)},
          {"variables", std::move(variables)},
          {"clocks", std::move(clocks)}};
}

value edge_data(const model::network& net, model::participant who) {
  const model::process& p = net.processes[who.process];
  const model::edge& e = p.edges[who.edge];
  value data{{"process", p.name}, {"from", p.locations[e.source].name}, {"to", p.locations[e.target].name}};
  if (!e.selection.empty())
    data["select"] = e.selection;
  return data;
}

value step_data(const model_replay& run, std::size_t index) {
  const model::network& net = *run.net;
  const model_replay::step& taken = run.steps[index];
  value data{{"step", index + 1},
             {"time", time_data(taken.time, run.scale)},
             {"delay", time_data(taken.delay, run.scale)}};
  value edges = value::array();
  for (const model::participant& who : taken.edges)
    edges.push_back(edge_data(net, who));
  data["edges"] = std::move(edges);
  if (taken.channel)
    data["channel"] = model::name_at(net.channel_names, *taken.channel);
  value variables = value::object();
  for (const model_replay::change& each : taken.variables)
    append(variables, model::name_at(net.code.variables, each.id),
           scalar_data(each.after, is_boolean(net.code, each.id)));
  data["variables"] = std::move(variables);
  value clocks = value::object();
  for (const model_replay::change& each : taken.clocks)
    append(clocks, net.clock_names[each.id], time_data(each.after, run.scale));
  data["clocks"] = std::move(clocks);
  if (taken.fails)
    data["fails"] = true;
  return data;
}

} // namespace

value data_of(const model_replay& run, std::span<const std::string> processes) {
  const std::vector<std::size_t> chosen = steps_of(run, processes);
  if (!run.first_state)
    return nullptr;
  std::size_t first = chosen.size();
  for (std::size_t items = 0; first != 0 && items < most_items;) {
    const model_replay::step& taken = run.steps[chosen[--first]];
    items += 1 + taken.edges.size() + taken.variables.size() + taken.clocks.size();
  }
  const auto listed = std::span(chosen).subspan(first);

  value data{{"steps_left_out", run.steps.size() - listed.size()}, {"loop", nullptr}};
  if (run.loop)
    data["loop"] = *run.loop + 1;
  run_cursor at(run);
  if (!listed.empty())
    at.advance_to(listed.front());
  data["first_state"] = state_data(at);
  at.advance_to(run.steps.size());
  data["last_state"] = state_data(at);
  value& steps = data["steps"] = value::array();
  for (const std::size_t index : listed)
    steps.push_back(step_data(run, index));
  return data;
}

} // namespace tdmacheck::replay
