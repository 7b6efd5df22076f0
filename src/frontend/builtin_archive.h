#pragma once

#include <cstdint>

// The built-in functions, packed when Headrace is built so that a kernel pays only for those that
// it calls. The overloads of one name form one small bitcode module.
//
// An archive is a 32-bit count, that many entries sorted by symbol, and the bytes they refer to.

namespace headrace::frontend {

/// Precedes the symbol of a function's second definition, for GPUs with special-function units.
constexpr const char* special_units_prefix = "special units:";

struct ArchiveEntry {
  struct Bytes {
    std::uint32_t offset; ///< From the end of the entries.
    std::uint32_t size;
  };

  Bytes symbol;
  Bytes bitcode;
};

} // namespace headrace::frontend
