#pragma once

#include <filesystem>
#include <list>
#include <mutex>

/// What a program must know of the output under way, if it is to end without unwinding.
namespace tdmacheck {

/// Marks a draft, which is no use to anyone until it is renamed, for as long as this lives.
class unfinished_file {
public:
  explicit unfinished_file(const std::filesystem::path& draft);
  ~unfinished_file();
  unfinished_file(const unfinished_file&) = delete;
  unfinished_file& operator=(const unfinished_file&) = delete;

private:
  std::list<std::filesystem::path>::iterator entry_;
};

/// Keeps the program alive while a file is overwritten in place. Start no draft while holding it.
[[nodiscard]] std::unique_lock<std::mutex> hold_off_exit();

/// The last step before an exit: any thread that then starts or finishes a draft waits for good.
void remove_unfinished_files();

/// Marks a write to standard output, whose pace is the reader's, for as long as this lives.
class standard_output_write {
public:
  standard_output_write();
  ~standard_output_write();
  standard_output_write(const standard_output_write&) = delete;
  standard_output_write& operator=(const standard_output_write&) = delete;

  static bool is_under_way();
};

} // namespace tdmacheck
