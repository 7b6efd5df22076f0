#pragma once

#include "cli/array.h"
#include "runtime/device.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace headrace::cli {

/// What one word of the command line gives to one parameter.
struct KernelArgument {
  const Parameter* parameter;
  std::optional<Array> array; ///< The buffer or the value; none for local memory.
  std::size_t local_bytes = 0;
  bool is_result = false; ///< Made by `out:`.
  std::string save_as;

  [[nodiscard]] bool is_buffer() const { return array && parameter->kind != ParameterKind::value; }
  [[nodiscard]] Argument for_launch() const;
};

/// Reads and makes the arguments. Throws InputError, naming the parameter.
std::vector<KernelArgument> make_arguments(const Signature& kernel,
                                           std::span<const std::string> words);

} // namespace headrace::cli
