#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace tdmacheck {

inline constexpr std::uint64_t max_file_bytes = std::uint64_t{256} << 20U;
inline constexpr std::string_view byte_order_mark = "\uFEFF";

/// The content of a UTF-8 file, without a byte-order mark and with "\n" ending its lines.
std::string read_text(const std::filesystem::path& file, std::uint64_t most_bytes = max_file_bytes);

/// Replaces a file, or adds to a stream, as support/output.hpp describes.
void write_text(const std::filesystem::path& file, std::string_view text);

} // namespace tdmacheck
