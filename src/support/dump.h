#pragma once

#include <filesystem>
#include <set>
#include <string_view>

namespace headrace {

enum class DumpKind { source, log, ir, cfg, cfg_only, assembly };

/// Where the compiler writes its intermediate results, and which of them.
struct Dump {
  std::filesystem::path folder; ///< Empty for no dump.
  std::set<DumpKind> kinds;

  [[nodiscard]] bool enabled() const { return !folder.empty(); }
  [[nodiscard]] bool wants(DumpKind kind) const { return enabled() && kinds.contains(kind); }

  /// The same dump, in a folder of this name inside this one. Disabled if this one is.
  [[nodiscard]] Dump inside(std::string_view name) const;

  /// Writes a file if its kind is wanted, and creates the folder. Throws InputError if it cannot.
  void write(DumpKind kind, std::string_view name, std::string_view text) const;
};

} // namespace headrace
