#pragma once

#include "document/result.hpp"
#include "study/verify/decide.hpp"

namespace tdmacheck::study {

/// Adds each property's answer, in words and as data.
void add_results(document::result& out, std::span<const property_result> results);

} // namespace tdmacheck::study
