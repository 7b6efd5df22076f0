#pragma once

#include <optional>
#include <string>

namespace llvm {
class Value;
}

namespace headrace::frontend {

struct PipeAccess {
  std::string name;
  unsigned bits = 0;
  unsigned depth = 0;
  bool is_write = false;
  bool blocks = false;
};

inline std::optional<PipeAccess> as_pipe_access(const llvm::Value& /*value*/) {
  return std::nullopt;
}

} // namespace headrace::frontend
