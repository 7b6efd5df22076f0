#include "frontend/builtin_library.h"

#include "frontend/bitcode.h"
#include "frontend/builtin_archive.h"
#include "frontend/embedded_files.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/IRMover.h>

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace headrace::frontend {
namespace {

struct Definition {
  llvm::StringRef symbol;
  llvm::StringRef bitcode;
};

/// The first whose symbol is not less than this one, or an empty one.
Definition lower_bound(std::string_view symbol) {
  const auto* count = reinterpret_cast<const std::uint32_t*>(builtin_archive().data());
  const std::span entries(reinterpret_cast<const ArchiveEntry*>(count + 1), *count);
  const auto view = [&](ArchiveEntry::Bytes bytes) {
    const char* start = reinterpret_cast<const char*>(entries.data() + entries.size());
    return std::string_view(start + bytes.offset, bytes.size);
  };
  const auto found = std::ranges::lower_bound(
      entries, symbol, {}, [&](const ArchiveEntry& entry) { return view(entry.symbol); });
  if (found == entries.end())
    return {};
  return {view(found->symbol), view(found->bitcode)};
}

/// The bitcode module that defines a symbol, or nothing.
llvm::StringRef find_bitcode(llvm::StringRef symbol) {
  const Definition found = lower_bound(symbol);
  return found.symbol == symbol ? found.bitcode : "";
}

llvm::StringRef choose_bitcode(const llvm::Function& function, bool has_special_units) {
  const llvm::StringRef symbol = function.getName();
  const llvm::StringRef special =
      has_special_units ? find_bitcode(special_units_prefix + symbol.str()) : "";
  return special.empty() ? find_bitcode(symbol) : special;
}

/// A vector form shares its module with the portable scalar, and would bring that along.
void drop_replaced(llvm::Module& library, llvm::StringRef bitcode) {
  for (llvm::Function& function : library)
    if (!function.isDeclaration() && !function.hasLocalLinkage() &&
        choose_bitcode(function, true).data() != bitcode.data())
      function.deleteBody();
}

struct Wanted {
  llvm::StringRef bitcode;
  std::vector<std::string> symbols;
};

/// Keyed by where the bitcode starts, so that each module is opened once a round.
llvm::MapVector<const char*, Wanted> wanted_by(const llvm::Module& module, bool has_special_units) {
  llvm::MapVector<const char*, Wanted> wanted;
  for (const llvm::Function& function : module) {
    if (!function.isDeclaration())
      continue;
    if (const llvm::StringRef bitcode = choose_bitcode(function, has_special_units);
        !bitcode.empty())
      wanted.try_emplace(bitcode.data(), bitcode)
          .first->second.symbols.push_back(function.getName().str());
  }
  return wanted;
}

} // namespace

bool is_builtin(std::string_view symbol) {
  return !find_bitcode(symbol).empty();
}

bool is_builtin_name(std::string_view name) {
  const std::string start = fmt::format("_Z{}{}", name.size(), name);
  return lower_bound(start).symbol.starts_with(start);
}

void link_builtins(llvm::IRMover& mover, bool has_special_units) {
  llvm::Module& module = mover.getModule();
  for (auto wanted = wanted_by(module, has_special_units); !wanted.empty();
       wanted = wanted_by(module, has_special_units)) {
    for (const auto& [bitcode, symbols] : llvm::make_second_range(wanted)) {
      std::unique_ptr<llvm::Module> library = open_bitcode(module.getContext(), bitcode);
      if (has_special_units)
        drop_replaced(*library, bitcode);
      llvm::SmallVector<llvm::GlobalValue*> roots;
      for (const std::string& symbol : symbols)
        roots.push_back(library->getFunction(symbol));
      move_with_needs(mover, std::move(library), roots);
    }
  }
}

} // namespace headrace::frontend
