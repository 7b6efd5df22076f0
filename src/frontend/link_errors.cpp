#include "frontend/link_errors.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

std::string position(const llvm::GlobalValue& value) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&value);
  const llvm::DISubprogram* definition = function ? function->getSubprogram() : nullptr;
  if (!definition)
    return {};
  return fmt::format("{}:{}: ", definition->getFilename().str(), definition->getLine());
}

std::string position(const llvm::Instruction& instruction) {
  const llvm::DILocation* place = instruction.getDebugLoc();
  if (!place || place->getLine() == 0)
    return position(*instruction.getFunction());
  return fmt::format("{}:{}:{}: ", place->getFilename().str(), place->getLine(),
                     place->getColumn());
}

} // namespace

void LinkErrors::error(const llvm::Instruction& place, std::string_view text) {
  add(fmt::format("{}error: {}\n", position(place), text));
}

void LinkErrors::error(const llvm::GlobalValue& place, std::string_view text) {
  add(fmt::format("{}error: {}\n", position(place), text));
}

void LinkErrors::note(const llvm::GlobalValue& place, std::string_view text) {
  add(fmt::format("{}note: {}\n", position(place), text));
}

// Clang emits a kernel as two functions, and a macro may put many faults in one place.
void LinkErrors::add(const std::string& line) {
  if (lines_.insert(line).second)
    log_ += line;
}

std::string source_name(const llvm::GlobalValue& value) {
  llvm::StringRef name = value.getName();
  name.consume_front("__clang_ocl_kern_imp_");
  const std::string readable = llvm::demangle(name);
  // The linker tells static functions of one name apart by a suffix.
  return readable.substr(0, readable.find_first_of(".("));
}

} // namespace headrace::frontend
