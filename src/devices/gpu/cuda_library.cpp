#include "devices/gpu/cuda_library.h"

#include "runtime/device.h"
#include "support/error.h"

#include <fmt/core.h>

#include <dlfcn.h>

namespace headrace::gpu_device::cuda {
namespace {

/// An illegal address, a timeout, and the faults from a stack error to an unnamed one. After any
/// of these the driver gives the same answer to every call.
bool is_kernel_fault(Result result) {
  return result == 700 || result == 702 || (result >= 714 && result <= 719);
}

} // namespace

void Library::fail(Result result, const char* action) const {
  const char* text = nullptr;
  const std::string reason =
      describe_error(result, &text) == success ? text : fmt::format("error {}", result);
  if (is_kernel_fault(result))
    throw InputError(fmt::format(
        "a kernel faulted on the GPU: {}; the driver runs nothing more for this process", reason));
  if (result == out_of_memory)
    throw OutOfDeviceMemory(fmt::format("the GPU has too little free memory to {}", action));
  throw InternalError(fmt::format("NVIDIA's driver cannot {}: {}", action, reason));
}

Library open_library() {
  void* handle = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    throw InputError(dlerror());
  const auto bind = [&]<class Entry>(Entry& entry, const char* symbol) {
    entry = reinterpret_cast<Entry>(dlsym(handle, symbol));
    if (!entry)
      throw InputError(dlerror());
  };

  Library library{};
  bind(library.init, "cuInit");
  bind(library.describe_error, "cuGetErrorString");
  bind(library.get_device, "cuDeviceGet");
  bind(library.device_name, "cuDeviceGetName");
  bind(library.device_attribute, "cuDeviceGetAttribute");
  bind(library.device_memory, "cuDeviceTotalMem_v2");
  bind(library.retain_context, "cuDevicePrimaryCtxRetain");
  bind(library.push_context, "cuCtxPushCurrent_v2");
  bind(library.pop_context, "cuCtxPopCurrent_v2");
  bind(library.load_module, "cuModuleLoadDataEx");
  bind(library.unload_module, "cuModuleUnload");
  bind(library.find_function, "cuModuleGetFunction");
  bind(library.function_attribute, "cuFuncGetAttribute");
  bind(library.set_function_attribute, "cuFuncSetAttribute");
  bind(library.launch, "cuLaunchKernel");
  bind(library.allocate, "cuMemAlloc_v2");
  bind(library.free, "cuMemFree_v2");
  bind(library.pin, "cuMemHostRegister_v2");
  bind(library.unpin, "cuMemHostUnregister");
  bind(library.copy_to_device, "cuMemcpyHtoDAsync_v2");
  bind(library.copy_to_host, "cuMemcpyDtoHAsync_v2");
  bind(library.copy_within_device, "cuMemcpyDtoDAsync_v2");
  bind(library.copy_box, "cuMemcpy3DAsync_v2");
  bind(library.fill8, "cuMemsetD8Async");
  bind(library.fill16, "cuMemsetD16Async");
  bind(library.fill32, "cuMemsetD32Async");
  bind(library.create_stream, "cuStreamCreate");
  bind(library.destroy_stream, "cuStreamDestroy_v2");
  bind(library.query_stream, "cuStreamQuery");
  bind(library.wait_for_stream, "cuStreamSynchronize");
  bind(library.follow_event, "cuStreamWaitEvent");
  bind(library.create_event, "cuEventCreate");
  bind(library.destroy_event, "cuEventDestroy_v2");
  bind(library.record_event, "cuEventRecord");
  bind(library.query_event, "cuEventQuery");
  bind(library.wait_for_event, "cuEventSynchronize");
  bind(library.elapsed_time, "cuEventElapsedTime");
  return library;
}

} // namespace headrace::gpu_device::cuda
