#include "support/files.h"

#include "support/error.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <memory>
#include <random>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace headrace {
namespace {

std::string last_error() {
  return std::generic_category().message(errno);
}

} // namespace

std::string read_file(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  std::string bytes;
  std::array<char, 16384> block;
  while (file && !std::ferror(file.get())) {
    if (std::feof(file.get()))
      return bytes;
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  throw InputError(fmt::format("cannot read {}: {}", path.string(), last_error()));
}

StagedFile::StagedFile(const std::filesystem::path& path) : name_(path) {
  std::error_code error;
  target_ = std::filesystem::weakly_canonical(path, error);
  if (error)
    fail(error.message());

  struct stat old{};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    fail("it is not a regular file");
  if (exists && access(target_.c_str(), W_OK) != 0)
    fail(last_error());

  std::random_device random;
  staged_ = target_.parent_path() / fmt::format(".{:08x}{:08x}{}", random(), random(), suffix);
  descriptor_ = open(staged_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0)
    fail(last_error());
  if (exists)
    fchmod(descriptor_, old.st_mode & 0777);
}

StagedFile::~StagedFile() {
  if (descriptor_ >= 0)
    close(descriptor_);
  if (!staged_.empty())
    unlink(staged_.c_str());
}

void StagedFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(written);
    else if (errno != EINTR)
      fail(last_error());
  }
}

void StagedFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0 ||
      std::rename(staged_.c_str(), target_.c_str()) != 0)
    fail(last_error());
  staged_.clear();
}

void StagedFile::fail(std::string_view reason) const {
  throw InputError(fmt::format("cannot write {}: {}", name_.string(), reason));
}

void create_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error)
    throw InputError(fmt::format("cannot create {}: {}", path.string(), error.message()));
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  StagedFile file(path);
  file.append(bytes);
  file.commit();
}

} // namespace headrace
