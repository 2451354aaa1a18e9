#pragma once

#include "support/destination.hpp"
#include "support/unfinished_output.hpp"

#include <cstdint>
#include <string_view>
#include <utility>

namespace tdmacheck {

/// Owns an open file, or nothing.
class file_handle {
public:
  explicit file_handle(int descriptor = -1) : descriptor_(descriptor) {}
  file_handle(file_handle&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  file_handle& operator=(file_handle&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~file_handle();

  [[nodiscard]] int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

private:
  int descriptor_;
};

/// Output that is written piece by piece. It goes to a draft first, so that a failure leaves the old content.
/// The draft has no name where the file system allows, so that none is left however the program ends.
class output {
public:
  enum class sharing : std::uint8_t {
    last_wins,
    exclusive, ///< refuses a file that another exclusive output is writing
  };

  explicit output(destination to, sharing shared = sharing::last_wins);
  output(const output&) = delete;
  output& operator=(const output&) = delete;
  ~output();

  [[nodiscard]] bool is_stream() const { return to_.is_stream; }
  void append(std::string_view text);
  /// Writes over the first bytes, once all the others are on the disk.
  void rewrite_start(std::string_view text);
  /// Puts the draft in the file's place, where it can still grow. A stream gets nothing until `finish`.
  void publish();
  void finish();

private:
  void lock(const file_handle& file) const;
  void open_old(int flags);
  void name_draft();
  void open_draft_beside();
  [[nodiscard]] bool draft_can_pass_for_old() const;
  void rename_draft();
  void copy_draft_over_old();
  void copy_draft_to(int descriptor) const;

  destination to_;
  sharing shared_;
  file_handle old_;
  /// The draft, and after `publish` the file.
  file_handle written_;
  /// Empty while the draft has no name.
  std::filesystem::path draft_name_;
  std::optional<unfinished_file> removed_at_a_limit_;
  bool in_place_ = false;
  bool published_ = false;
};

} // namespace tdmacheck
