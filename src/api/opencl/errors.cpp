#include "api/opencl/errors.h"

#include <new>

namespace headrace::opencl {

void fail(cl_int code) {
  throw ApiError{code};
}

cl_int current_error() {
  try {
    throw;
  } catch (const ApiError& error) {
    return error.code;
  } catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
  } catch (...) {
    return CL_OUT_OF_RESOURCES;
  }
}

} // namespace headrace::opencl
