#pragma once

#include <set>
#include <string>
#include <string_view>

namespace llvm {
class GlobalValue;
class Instruction;
} // namespace llvm

namespace headrace::frontend {

/// Errors that are found in IR, worded like Clang's and placed by the line table.
class LinkErrors {
public:
  void error(const llvm::Instruction& place, std::string_view text);
  void error(const llvm::GlobalValue& place, std::string_view text);
  void note(const llvm::GlobalValue& place, std::string_view text);

  [[nodiscard]] bool empty() const { return log_.empty(); }
  [[nodiscard]] const std::string& log() const { return log_; }

private:
  void add(const std::string& line);

  std::string log_;
  std::set<std::string> lines_;
};

/// The name that the source gave a function or variable.
std::string source_name(const llvm::GlobalValue& value);

} // namespace headrace::frontend
