#include "fpga/memory/partition.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

constexpr StringLiteral hint_name = "headrace.partition";
constexpr std::uint64_t most_register_bytes = 4096;
constexpr std::uint64_t most_banks = 64;

struct Hint {
  StringRef kind;
  std::uint64_t factor = 0;
  unsigned dimension = 0;
};

/// A partition, or why there is none.
std::variant<Partition, std::string> partition_for(const Hint& hint, Type* type,
                                                   const DataLayout& layout) {
  const std::uint64_t bytes = layout.getTypeAllocSize(type);
  const bool fits_in_registers = bytes <= most_register_bytes;
  const bool is_flat = !type->isArrayTy() || !type->getArrayElementType()->isArrayTy();
  if (hint.kind == "complete" && (hint.dimension == 0 || is_flat)) {
    if (fits_in_registers)
      return Partition{.is_complete = true};
    return fmt::format("it has more than {} bytes", most_register_bytes);
  }
  for (unsigned dimension = 1; dimension < hint.dimension && type->isArrayTy(); ++dimension)
    type = type->getArrayElementType();
  if (!type->isArrayTy())
    return fmt::format("it has no dimension {}", std::max(hint.dimension, 1U));
  if (hint.dimension == 0 && !is_flat)
    return "only a complete partition can take every dimension";

  const std::uint64_t extent = type->getArrayNumElements();
  const std::uint64_t banks = hint.kind == "complete" ? extent : std::min(hint.factor, extent);
  std::uint64_t step = layout.getTypeAllocSize(type->getArrayElementType());
  if (hint.kind == "block" && banks != 0)
    step *= divideCeil(extent, banks);
  // The banks of a whole dimension need not be a power of two, if no other lies above it.
  const bool wraps = hint.kind == "cyclic" || layout.getTypeAllocSize(type) != bytes;
  if (isPowerOf2_64(step) && banks != 0 && banks <= most_banks && (isPowerOf2_64(banks) || !wraps))
    return Partition{.low_bit = Log2_64(step), .bits = Log2_64_Ceil(banks)};
  if (fits_in_registers)
    return Partition{.is_complete = true};
  return fmt::format("it needs at most {} banks, whose number and stride are powers of two",
                     most_banks);
}

SourcePosition first_use(const Value& array) {
  for (const User* user : array.users())
    if (const auto* instruction = dyn_cast<Instruction>(user);
        instruction && instruction->getDebugLoc())
      return position_of(instruction->getDebugLoc());
  return {};
}

} // namespace

Partitions read_partitions(Function& kernel, Warnings& warnings) {
  Partitions partitions;
  const auto read = [&](const Value& array, const MDNode* node, Type* type) {
    if (!node)
      return;
    const auto integer = [&](unsigned operand) {
      return mdconst::extract<ConstantInt>(node->getOperand(operand))->getZExtValue();
    };
    const Hint hint{cast<MDString>(node->getOperand(0))->getString(), integer(1),
                    static_cast<unsigned>(integer(2))};
    const auto result = partition_for(hint, type, kernel.getDataLayout());
    if (const auto* partition = std::get_if<Partition>(&result))
      partitions[array.getName()] = *partition;
    else
      warnings.add(first_use(array),
                   fmt::format("'{}' is not partitioned, because {}", source_name(array),
                               std::get<std::string>(result)));
  };
  for (const GlobalVariable& array : kernel.getParent()->globals())
    read(array, array.getMetadata(hint_name), array.getValueType());
  for (const Instruction& instruction : instructions(kernel))
    if (const auto* array = dyn_cast<AllocaInst>(&instruction))
      read(*array, array->getMetadata(hint_name), array->getAllocatedType());
  return partitions;
}

std::string source_name(const Value& object) {
  // Clang puts a function's name before that of its static variable, and LLVM adds endings.
  const auto [first, rest] = object.getName().split('.');
  const bool is_qualified = !isa<Instruction>(object) && !rest.empty();
  return (is_qualified ? object.getName().rsplit('.').second : first).str();
}

} // namespace headrace::fpga
