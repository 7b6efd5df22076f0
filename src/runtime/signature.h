#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace headrace {

using Size3 = std::array<std::uint64_t, 3>;

enum class ParameterKind { value, global, constant, local };

enum class ScalarType { other, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

struct Parameter {
  std::string name;
  std::string type_name; ///< As CL_KERNEL_ARG_TYPE_NAME gives it.
  ParameterKind kind = ParameterKind::value;
  /// The type of the value, or of what the pointer points to, with typedefs resolved.
  ScalarType scalar = ScalarType::other;
  unsigned components = 1; ///< 4 for float4, 3 for float3.
  std::uint64_t size = 0;  ///< Bytes of the value, or of one element pointed to; 0 if unknown.
  bool is_const = false;
  bool is_restrict = false;
  bool is_volatile = false;
};

/// A kernel's use of a program-scope pipe.
struct PipeEnd {
  std::string name;
  bool is_write = false;
  unsigned word_bytes = 0;
  unsigned depth = 0;

  bool operator==(const PipeEnd&) const = default;
};

/// What the source says about a kernel, whichever device runs it.
struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  std::optional<Size3> required_group_size;
  std::string attributes; ///< As CL_KERNEL_ATTRIBUTES gives them.
  std::vector<PipeEnd> pipes;
};

} // namespace headrace
