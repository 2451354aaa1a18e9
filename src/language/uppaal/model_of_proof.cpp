#include "language/uppaal/model_of_proof.hpp"

#include "language/uppaal/context.hpp"

namespace tdmacheck::language {

std::optional<std::filesystem::path> model_of_proof(const source& proof) {
  const std::optional<syntax::identifier> named = parsed(proof, detail::part::proof).model_of_proof;
  if (!named)
    return std::nullopt;
  std::filesystem::path file = std::filesystem::path(proof.name).parent_path() / named->name;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored))
    named->where.refuse("there is no file {}", file.string());
  // The shorter name is another file's if the proof's folder is a link.
  if (std::filesystem::equivalent(file, file.lexically_normal(), ignored))
    return file.lexically_normal();
  return file;
}

} // namespace tdmacheck::language
