#pragma once

#include "fpga/graph/graph.h"
#include "fpga/memory/partition.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace headrace::fpga {

/// Something that a pointer can point into.
struct Object {
  enum class Kind { buffer, local_array, private_array, table, parameter };

  const llvm::Value* root = nullptr;
  Kind kind = Kind::buffer;
  std::string name;
  std::uint64_t bytes = 0; ///< 0 for a buffer.
  std::optional<unsigned> parameter;
  FpgaRegisters::Argument registers; ///< Of a buffer, or of a struct parameter.

  /// Its first bank in Kernel::memories. A parameter has none, for it is in registers.
  unsigned memory = 0;
  Partition partition;
  bool is_read = false;
  bool is_written = false;
};

struct ObjectFacts {
  const FpgaRequest& request;
  const Partitions& partitions;
  llvm::ArrayRef<std::uint64_t> local_sizes; ///< Of the parameters after the kernel's own.
};

/// The objects of a kernel, each with the memories that hold it.
///
/// A pointer is 64 bits: 1 + the number of its object, above a 32-bit offset. Most accesses can
/// reach just one object, and then only a few bits of the offset remain.
class Objects {
public:
  /// Adds the memories to `kernel`, whose registers must be laid out. Throws SourceError.
  Objects(const llvm::Function& function, const ObjectFacts& facts, Kernel& kernel);

  [[nodiscard]] llvm::ArrayRef<Object> all() const { return objects_; }
  /// Null if `root` is not where an object starts.
  [[nodiscard]] const Object* rooted_at(const llvm::Value* root) const;
  [[nodiscard]] llvm::APInt address_of(const Object& object) const;

  /// The objects that a load or a store may reach.
  [[nodiscard]] llvm::SmallVector<const Object*, 2> targets(const llvm::Instruction& access) const;

  /// The bits of a constant as they lie in memory; none if it is not known until run time.
  [[nodiscard]] std::optional<llvm::APInt> bits_of(const llvm::Constant& constant) const;

private:
  void find(const llvm::Function& function, const ObjectFacts& facts, const Kernel& kernel);
  void add_memories(Object& object, Memory memory, Kernel& kernel) const;

  const llvm::DataLayout& layout_;
  std::vector<Object> objects_;
  llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
};

/// The bytes that a load or a store moves.
unsigned access_bytes(const llvm::Instruction& access);

} // namespace headrace::fpga
