// A step of the build: pack_builtins ARCHIVE LIBCLC OURS... --special-units OURS...
// Writes the archive of builtin_archive.h. Our definition of a symbol replaces libclc's.

#include "frontend/bitcode.h"
#include "frontend/builtin_archive.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <span>

namespace headrace::frontend {
namespace {

std::unique_ptr<llvm::Module> read_file(llvm::LLVMContext& context, const char* path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    throw std::system_error(file.getError(), path);
  return read_bitcode(context, (*file)->getBuffer());
}

/// Kernels are compiled without type-based aliasing, and assumptions are only more calls for a
/// back end to handle. libclc's error bounds leave no room for an estimated division, and it
/// overflows in places where its flags say that it does not.
void drop_hints(llvm::Module& module, bool is_libclc) {
  for (llvm::Function& function : module) {
    llvm::SmallVector<llvm::WeakTrackingVH> conditions;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(instructions(function))) {
      instruction.setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
      if (is_libclc) {
        instruction.setMetadata(llvm::LLVMContext::MD_fpmath, nullptr);
        instruction.dropPoisonGeneratingAnnotations();
        instruction.dropUBImplyingAttrsAndMetadata();
      }
      if (llvm::isa<llvm::AssumeInst>(instruction)) {
        conditions.emplace_back(instruction.getOperand(0));
        instruction.eraseFromParent();
      }
    }
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(conditions);
  }
}

/// `sin` for `_Z3sinDv4_f`.
std::string overloaded_name(llvm::StringRef symbol) {
  if (symbol.consume_front(special_units_prefix))
    return special_units_prefix + overloaded_name(symbol);
  std::size_t length = 0;
  if (llvm::StringRef rest = symbol; rest.consume_front("_Z") && !rest.consumeInteger(10, length))
    return rest.take_front(length).str();
  return symbol.str();
}

/// Copies functions to a module of their own, with their tables and private helpers. Unlike
/// llvm::CloneModule, it takes no time for the thousands of functions that it leaves behind.
class Extractor final : public llvm::ValueMaterializer {
public:
  explicit Extractor(const llvm::Module& like) : module_("", like.getContext()) {
    module_.setTargetTriple(like.getTargetTriple());
    module_.setDataLayout(like.getDataLayout());
  }

  std::string extract(std::vector<const llvm::Function*> functions) {
    pending_ = std::move(functions);
    while (!pending_.empty()) {
      const llvm::Function* original = pending_.back();
      pending_.pop_back();
      auto* copy = llvm::cast<llvm::Function>(map(*original));
      for (auto [from, to] : llvm::zip(original->args(), copy->args()))
        copies_[&from] = &to;
      llvm::SmallVector<llvm::ReturnInst*> returns;
      llvm::CloneFunctionInto(copy, original, copies_, llvm::CloneFunctionChangeType::ClonedModule,
                              returns, "", nullptr, nullptr, this);
    }
    return write_bitcode(module_);
  }

private:
  llvm::Value* map(const llvm::Value& value) {
    return llvm::MapValue(&value, copies_, llvm::RF_None, nullptr, this);
  }

  llvm::Value* materialize(llvm::Value* value) override {
    if (auto* table = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
      // A table holds only numbers, so the initialiser can be shared.
      auto* copy = new llvm::GlobalVariable(
          module_, table->getValueType(), true, llvm::GlobalValue::InternalLinkage,
          table->getInitializer(), table->getName(), nullptr, llvm::GlobalValue::NotThreadLocal,
          table->getAddressSpace());
      copy->setAlignment(table->getAlign());
      return copy;
    }
    const auto* function = llvm::dyn_cast<llvm::Function>(value);
    if (!function)
      return nullptr;
    if (function->hasLocalLinkage()) {
      pending_.push_back(function);
      return llvm::Function::Create(function->getFunctionType(), function->getLinkage(),
                                    function->getName(), module_);
    }
    return module_.getOrInsertFunction(function->getName(), function->getFunctionType())
        .getCallee();
  }

  llvm::Module module_;
  llvm::ValueToValueMapTy copies_;
  std::vector<const llvm::Function*> pending_;
};

void write_archive(const char* path, const std::map<std::string, const llvm::Function*>& symbols) {
  std::string bytes;
  const auto append = [&](std::string_view part) {
    const ArchiveEntry::Bytes place{static_cast<std::uint32_t>(bytes.size()),
                                    static_cast<std::uint32_t>(part.size())};
    bytes += part;
    return place;
  };

  std::map<std::string, std::vector<const llvm::Function*>> overloads;
  for (const auto& [symbol, function] : symbols)
    overloads[overloaded_name(symbol)].push_back(function);
  std::map<std::string, ArchiveEntry::Bytes> modules;
  for (const auto& [name, functions] : overloads)
    modules[name] = append(Extractor(*functions.front()->getParent()).extract(functions));
  std::vector<ArchiveEntry> entries;
  entries.reserve(symbols.size());
  for (const std::string& symbol : llvm::make_first_range(symbols))
    entries.push_back({append(symbol), modules[overloaded_name(symbol)]});

  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  const auto count = static_cast<std::uint32_t>(entries.size());
  file.write(reinterpret_cast<const char*>(&count), sizeof count);
  file.write(reinterpret_cast<const char*>(entries.data()), std::span(entries).size_bytes());
  file << bytes;
  file.close();
}

void pack(const char* archive, std::span<char*> inputs) {
  llvm::LLVMContext context;
  std::vector<std::unique_ptr<llvm::Module>> modules;
  std::map<std::string, const llvm::Function*> symbols;
  std::string prefix;
  for (const char* path : inputs) {
    if (std::string_view(path) == "--special-units") {
      prefix = special_units_prefix;
      continue;
    }
    llvm::Module& module = *modules.emplace_back(read_file(context, path));
    drop_hints(module, /*is_libclc=*/modules.size() == 1);
    for (const llvm::Function& function : module)
      if (!function.isDeclaration() && !function.hasLocalLinkage())
        symbols[prefix + function.getName().str()] = &function;
  }
  write_archive(archive, symbols);
}

} // namespace
} // namespace headrace::frontend

int main(int count, char** arguments) {
  try {
    if (count < 3)
      throw std::invalid_argument(
          "usage: pack_builtins ARCHIVE LIBCLC OURS... --special-units OURS...");
    headrace::frontend::pack(arguments[1], std::span(arguments, count).subspan(2));
    return 0;
  } catch (const std::exception& error) {
    llvm::errs() << error.what() << '\n';
    return 1;
  }
}
