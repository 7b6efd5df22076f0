#pragma once

#include "api/opencl/khronos.h"

#include <type_traits>

// Inside the library an error is an exception. It becomes a code here, at the entry points.

namespace headrace::opencl {

struct ApiError {
  cl_int code;
};

[[noreturn]] void fail(cl_int code);

inline void require(bool condition, cl_int otherwise) {
  if (!condition)
    fail(otherwise);
}

/// The code for the exception that is being handled.
cl_int current_error();

/// The body of an entry point that returns a code.
template <class Body>
cl_int guard(Body body) noexcept {
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return current_error();
  }
}

/// The body of an entry point that returns a pointer, and its code through `error`.
template <class Body>
std::invoke_result_t<Body> guard(cl_int* error, Body body) noexcept {
  std::invoke_result_t<Body> result = nullptr;
  const cl_int code = guard([&] { result = body(); });
  if (error)
    *error = code;
  return result;
}

} // namespace headrace::opencl
