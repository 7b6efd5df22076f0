#pragma once

#include "runtime/compiler.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

namespace headrace::frontend {

/// A header that `-include` can name. It declares every built-in function, which is slow to parse.
constexpr const char* declarations_path = "/<built-in>/opencl-c.h";

/// The files that Clang sees, and how to tell it about them.
struct SourceFiles {
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system;
  std::vector<std::string> first_arguments; ///< To go before the user's options.
  std::vector<std::string> last_arguments;
  std::string main_file;
};

/// The request's texts, laid over the disk. Each file that is sought on the disk is appended to
/// `dependencies`. Both arguments must outlive the result.
SourceFiles open_source_files(const CompileRequest& request,
                              std::vector<FileDependency>& dependencies);

} // namespace headrace::frontend
