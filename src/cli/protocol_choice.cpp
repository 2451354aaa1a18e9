#include "cli/protocol_choice.hpp"

#include "protocols/registry.hpp"
#include "support/text.hpp"

namespace tdmacheck::cli {
namespace {

bool has(const protocol_flags& owner, const std::string& name) {
  return std::ranges::count(owner.flags, name, &option::name) != 0;
}

/// A flag that means different things in different protocols has the help of each.
listed_flag listing_of(const option& first, const command& listed, std::span<const std::string> titles) {
  listed_flag made{.flag = first};
  std::vector<std::string> meanings;
  bool differs = false;
  for (std::size_t k = 0; k < titles.size(); ++k) {
    const protocol_flags& each = listed.by_protocol[k];
    const auto own = std::ranges::find(each.flags, first.name, &option::name);
    if (own == each.flags.end() || !each.applies)
      continue;
    made.owners.push_back(titles[k]);
    meanings.push_back(fmt::format("{}: {}", made.owners.back(), own->help));
    differs |= own->help != first.help;
  }
  if (differs)
    made.flag.help = join(meanings, ". ");
  made.is_hidden = made.owners.empty();
  return made;
}

void refuse_foreign(const setting& used, const protocol_flags& chosen, const command& called) {
  if (has(chosen, used.key))
    return;
  const bool is_flag = used.origin.empty();
  for (const protocol_flags& other : called.by_protocol) {
    if (!has(other, used.key))
      continue;
    std::string remedy = "--protocol " + other.of->name();
    if (!is_flag)
      remedy = fmt::format("protocol = \"{}\"", other.of->name());
    used.refuse("{}{} is {}'s, and the protocol is {}; leave it out, or give {}", is_flag ? "--" : "",
                used.key, other.of->introduced().title, chosen.of->introduced().title, remedy);
  }
}

} // namespace

std::vector<listed_flag> listed_flags(const command& listed) {
  std::vector<std::string> titles;
  titles.reserve(listed.by_protocol.size());
  for (const protocol_flags& each : listed.by_protocol)
    titles.push_back(each.of->introduced().title);
  std::vector<listed_flag> all;
  for (const protocol_flags& each : listed.by_protocol)
    for (const option& flag : each.flags)
      if (std::ranges::none_of(all,
                               [&](const listed_flag& earlier) { return earlier.flag.name == flag.name; }))
        all.push_back(listing_of(flag, listed, titles));
  for (const option& flag : listed.flags)
    all.push_back({.flag = flag});
  return all;
}

const protocol_flags& choose_protocol(const command& called, const settings& in_file, const settings& flags) {
  const setting* name = flags.find("protocol");
  if (name == nullptr)
    name = in_file.find("protocol");
  const protocol::definition* wanted = &protocols::default_protocol();
  if (name != nullptr) {
    wanted = protocols::named(name->text);
    if (wanted == nullptr)
      name->refuse("protocol must be one of {}", join(protocols::names(), ", "));
  }
  const auto chosen = std::ranges::find(called.by_protocol, wanted, &protocol_flags::of);
  if (!chosen->applies)
    throw input_error("'{}' does not apply to {}", called.name, wanted->introduced().title);
  for (const settings* source : {&flags, &in_file})
    for (const auto& [key, used] : source->all())
      refuse_foreign(used, *chosen, called);
  return *chosen;
}

} // namespace tdmacheck::cli
