#pragma once

#include <optional>

namespace llvm {
class CallInst;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace headrace::frontend {

/// Private memory shares address space 0 with generic pointers.
enum AddressSpace : unsigned {
  private_space = 0,
  global_space = 1,
  local_space = 3,
  constant_space = 4,
};

/// The operations that built-in functions are written in, and that each back end lowers.
enum class Primitive {
  // i64 (), for dimension 0, 1 or 2. Pure and speculatable. Each dimension is a function of its
  // own, because LLVM may merge two calls of one function and so make an argument variable.
  global_id,
  local_id,
  group_id,
  global_size,
  local_size,
  group_count,
  global_offset,

  dimensions,   ///< i64 (). Pure and speculatable.
  print_buffer, ///< ptr addrspace(1) (). Pure and speculatable.
  barrier,      ///< void (). Convergent, and may read and write all memory.
};

struct PrimitiveCall {
  Primitive primitive;
  unsigned dimension = 0;
};

/// Which primitive `value` calls, if it calls one.
std::optional<PrimitiveCall> as_primitive(const llvm::Value& value);

llvm::CallInst* call_primitive(llvm::IRBuilderBase& builder, PrimitiveCall call);

} // namespace headrace::frontend
