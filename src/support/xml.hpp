#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tdmacheck {

/// The offset of the first reference, such as &#0; or &#xD800;, that stands for no character. pugixml lets
/// them pass, and then cuts the text short, wraps the number around or writes broken UTF-8.
std::optional<std::size_t> find_void_reference(std::string_view xml);

} // namespace tdmacheck
