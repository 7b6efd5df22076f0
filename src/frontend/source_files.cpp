#include "frontend/source_files.h"

#include "frontend/embedded_files.h"
#include "support/digest.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace headrace::frontend {
namespace {

namespace vfs = llvm::vfs;
using Buffer = std::unique_ptr<llvm::MemoryBuffer>;

constexpr llvm::StringLiteral base_header_path = "/<built-in>/opencl-c-base.h";

/// Gives Clang the very bytes whose digest was recorded, even if the file changes meanwhile.
class ReadFile final : public vfs::File {
public:
  ReadFile(const vfs::Status& status, Buffer text)
      : status_(vfs::Status::copyWithNewSize(status, text->getBufferSize())),
        text_(std::move(text)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<Buffer> getBuffer(const llvm::Twine& name, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_->getBuffer(), name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  Buffer text_;
};

class RecordingDisk final : public vfs::ProxyFileSystem {
public:
  explicit RecordingDisk(std::vector<FileDependency>& dependencies)
      : ProxyFileSystem(vfs::getRealFileSystem()), dependencies_(dependencies) {}

  /// Clang never asks for a file in a missing folder, so its absence would go unrecorded. Hence
  /// whatever is missing poses as an empty folder.
  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(path);
    if (found && found->isDirectory())
      return found;
    if (auto file = openFileForRead(path))
      return (*file)->status();
    return vfs::Status(path, vfs::getNextVirtualUniqueID(), {}, 0, 0, 0,
                       llvm::sys::fs::file_type::directory_file, llvm::sys::fs::all_all);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(path);
    // Reading a device or a pipe may never end.
    llvm::ErrorOr<Buffer> text = std::make_error_code(std::errc::no_such_file_or_directory);
    if (found && found->isRegularFile())
      text = getUnderlyingFS().getBufferForFile(path, -1, true, /*IsVolatile=*/true);
    if (seen_.insert(path.str()).second)
      dependencies_.push_back(
          {path.str(), text ? std::optional(digest((*text)->getBuffer())) : std::nullopt});
    if (!text)
      return text.getError();
    return std::make_unique<ReadFile>(*found, std::move(*text));
  }

private:
  std::vector<FileDependency>& dependencies_;
  llvm::StringSet<> seen_;
};

} // namespace

SourceFiles open_source_files(const CompileRequest& request,
                              std::vector<FileDependency>& dependencies) {
  auto layers = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<RecordingDisk>(dependencies));
  auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  layers->pushOverlay(memory);
  // Of two files with one name the first stays, as OpenCL asks of headers.
  const auto add = [&](const llvm::Twine& path, std::string_view text) {
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text, path.str()));
  };

  SourceFiles files{.file_system = layers,
                    .first_arguments = {"-include", base_header_path.str()},
                    .last_arguments = {"-I", "."},
                    .main_file = request.source.name.empty() ? "<source>" : request.source.name};
  add(base_header_path, base_header());
  add(declarations_path, declarations_header());
  add(files.main_file, request.source.text);

  // Next to the source is where `#include "..."` looks first.
  const llvm::StringRef parent = llvm::sys::path::parent_path(files.main_file);
  const std::string folder = parent.empty() ? "." : parent.str();
  for (const SourceFile& header : request.headers)
    add(header.name.starts_with('/') ? header.name : folder + "/" + header.name, header.text);
  if (!request.headers.empty())
    files.first_arguments.insert(files.first_arguments.end(), {"-I", folder});
  return files;
}

} // namespace headrace::frontend
