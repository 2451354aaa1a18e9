#pragma once

#include "analysis/verify.hpp"
#include "report/rendering.hpp"

namespace tdmacheck::report {

std::string render(std::span<const analysis::property_result> results, style as);

} // namespace tdmacheck::report
