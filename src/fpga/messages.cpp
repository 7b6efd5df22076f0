#include "fpga/messages.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include <fmt/format.h>

namespace headrace::fpga {
namespace {

std::string line_of(const SourcePosition& position, std::string_view kind, std::string_view text) {
  const auto& [file, line, column] = position;
  const std::string place = line == 0     ? ""
                            : column == 0 ? fmt::format("{}:{}: ", file, line)
                                          : fmt::format("{}:{}:{}: ", file, line, column);
  return fmt::format("{}{}: {}\n", place, kind, text);
}

} // namespace

SourcePosition position_of(const llvm::DILocation* location) {
  while (location && location->getLine() == 0)
    location = location->getInlinedAt();
  if (!location)
    return {};
  return {location->getFilename().str(), location->getLine(), location->getColumn()};
}

SourceError::SourceError(const SourcePosition& position, std::string_view text)
    : InputError(line_of(position, "error", text)) {}

void Warnings::add(const SourcePosition& position, std::string_view text) {
  const std::string line = line_of(position, "warning", text);
  if (text_.find(line) == std::string::npos)
    text_ += line;
}

} // namespace headrace::fpga
