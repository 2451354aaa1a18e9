#pragma once

#include "document/result.hpp"
#include "study/verify/decide.hpp"

namespace tdmacheck::study {

/// For a reviewer: what was checked, and how many answers there are of each kind.
void add_summary(document::result& out, const loaded_model& model, std::span<const property_result> results);

/// Adds each property's answer, in words and as data.
void add_results(document::result& out, std::span<const property_result> results);

} // namespace tdmacheck::study
