#pragma once

#include "runtime/compiler.h"

#include <optional>
#include <string>
#include <string_view>

// The stored forms of a Module. Each has a magic word, a format version and a digest, so a reader
// yields nothing for bytes that are damaged, foreign or of another version.

namespace headrace {

enum class ModuleKind { object, library, executable };

/// What CL_PROGRAM_BINARIES gives. It holds no machine code, so it serves any device and host.
struct ProgramBinary {
  ModuleKind kind = ModuleKind::executable;
  Module module;
};

std::string write_program_binary(ModuleKind kind, const Module& module);
std::optional<ProgramBinary> read_program_binary(std::string_view bytes);

/// A successful result, as the disk cache holds it.
std::string write_cache_entry(const ModuleResult& result);
std::optional<ModuleResult> read_cache_entry(std::string_view bytes);

} // namespace headrace
