#include "support/version.hpp"

namespace tdmacheck {

std::string_view version() { return TDMACHECK_VERSION; }

} // namespace tdmacheck
