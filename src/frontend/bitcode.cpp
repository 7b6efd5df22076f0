#include "frontend/bitcode.h"

#include "support/error.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/IRMover.h>

namespace headrace::frontend {
namespace {

void check(llvm::Error error) {
  if (error)
    throw InputError("cannot read the compiled program: " + llvm::toString(std::move(error)));
}

} // namespace

std::string write_bitcode(const llvm::Module& module) {
  // WriteBitcodeToFile would add a symbol table, which only system linkers read.
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(module);
  writer.writeStrtab();
  return {bytes.data(), bytes.size()};
}

std::unique_ptr<llvm::Module> open_bitcode(llvm::LLVMContext& context, std::string_view bitcode) {
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, "program"), context);
  check(module.takeError());
  return std::move(*module);
}

std::unique_ptr<llvm::Module> read_bitcode(llvm::LLVMContext& context, std::string_view bitcode) {
  std::unique_ptr<llvm::Module> module = open_bitcode(context, bitcode);
  check(module->materializeAll());
  return module;
}

void move_with_needs(llvm::IRMover& mover, std::unique_ptr<llvm::Module> source,
                     llvm::ArrayRef<llvm::GlobalValue*> roots) {
  const auto take = [](llvm::GlobalValue& needed, const llvm::IRMover::ValueAdder& add) {
    add(needed);
  };
  check(mover.move(std::move(source), roots, take, /*IsPerformingImport=*/false));
}

} // namespace headrace::frontend
