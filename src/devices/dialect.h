#pragma once

#include "runtime/compiler.h"

namespace headrace {

/// All that the built-in functions cover.
inline Dialect full_dialect() {
  return {.extensions = {"cl_khr_fp64", "cl_khr_byte_addressable_store",
                         "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
                         "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
                         "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"},
          .features = {"__opencl_c_fp64", "__opencl_c_int64"}};
}

} // namespace headrace
