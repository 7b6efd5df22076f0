#pragma once

#include "runtime/fpga_design.h"
#include "support/error.h"

#include <string>
#include <string_view>

namespace llvm {
class DILocation;
}

namespace headrace::fpga {

SourcePosition position_of(const llvm::DILocation* location);

/// Something in the source that hardware cannot do. Its text is a whole line of the log.
struct SourceError : InputError {
  SourceError(const SourcePosition& position, std::string_view text);
};

/// The warnings of one compilation, each given once.
class Warnings {
public:
  void add(const SourcePosition& position, std::string_view text);
  [[nodiscard]] const std::string& text() const { return text_; }

private:
  std::string text_;
};

} // namespace headrace::fpga
