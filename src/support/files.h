#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace headrace {

/// The whole of a file. Throws InputError.
std::string read_file(const std::filesystem::path& path);

/// New content for a file, kept beside it until it is committed, so that a reader finds all of
/// the old content or all of the new. Throws InputError.
class StagedFile {
public:
  /// The name of a file that is not yet committed ends with this.
  static constexpr std::string_view suffix = ".staged";

  explicit StagedFile(const std::filesystem::path& path);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  void append(std::string_view bytes);
  void commit();

private:
  [[noreturn]] void fail(std::string_view reason) const;

  std::filesystem::path name_;   ///< As the user gave it.
  std::filesystem::path target_; ///< With links followed, so that they stay links.
  std::filesystem::path staged_; ///< Empty once committed.
  int descriptor_ = -1;
};

/// Creates a folder and those above it. Throws InputError.
void create_folder(const std::filesystem::path& path);

/// Replaces a file in one step. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

} // namespace headrace
