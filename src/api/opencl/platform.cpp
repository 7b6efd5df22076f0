#include "api/opencl/platform.h"

#include "api/opencl/arguments.h"
#include "api/opencl/info.h"

#include <algorithm>

namespace headrace::opencl {

Platform& Platform::instance() {
  static auto* const platform = new Platform;
  return *platform;
}

Platform::Platform() {
  try {
    const Settings settings = read_settings();
    any_device_type_ = settings.any_device_type;
    builder_.emplace(settings);
    for (std::shared_ptr<Device>& device : offered_devices(settings))
      devices_.emplace_back(std::move(device));
  } catch (const std::exception& error) {
    fault_ = error.what();
  }
}

DeviceList Platform::devices(cl_device_type types) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  require(types == CL_DEVICE_TYPE_ALL || (types != 0 && has_only(types, known)),
          CL_INVALID_DEVICE_TYPE);
  if (any_device_type_ && types != CL_DEVICE_TYPE_DEFAULT)
    types = CL_DEVICE_TYPE_ALL;

  DeviceList found;
  for (DeviceHandle& device : devices_) {
    const bool is_default = &device == &devices_.front();
    if (types & (device.type() | (is_default ? CL_DEVICE_TYPE_DEFAULT : 0)))
      found.push_back(&device);
  }
  return found;
}

namespace {

/// Its own, and those that all of its devices have.
std::vector<std::string> extensions(Platform& platform) {
  std::vector<std::string> names{"cl_khr_icd"};
  const DeviceList devices = platform.devices(CL_DEVICE_TYPE_ALL);
  if (devices.empty())
    return names;
  for (const std::string& name : devices.front()->info().dialect.extensions)
    if (std::ranges::all_of(devices, [&](const DeviceHandle* device) { return device->has(name); }))
      names.push_back(name);
  return names;
}

/// A library must not print, so this is where tools such as clinfo show a bad setting.
std::string version(const Platform& platform) {
  std::string text(opencl_version_text);
  return platform.fault().empty() ? text : text + " (no devices: " + platform.fault() + ")";
}

Info platform_info(Platform& platform, cl_platform_info name) {
  switch (name) {
  case CL_PLATFORM_PROFILE:
    return info::text("FULL_PROFILE");
  case CL_PLATFORM_VERSION:
    return info::text(version(platform));
  case CL_PLATFORM_NUMERIC_VERSION:
    return info::value<cl_version>(opencl_version);
  case CL_PLATFORM_NAME:
  case CL_PLATFORM_VENDOR:
    return info::text(vendor_name);
  case CL_PLATFORM_EXTENSIONS:
    return info::joined(extensions(platform), ' ');
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    return info::versioned(extensions(platform), CL_MAKE_VERSION(1, 0, 0));
  case CL_PLATFORM_HOST_TIMER_RESOLUTION:
    return info::value<cl_ulong>(0);
  case CL_PLATFORM_ICD_SUFFIX_KHR:
    return info::text("HEADRACE");
  default:
    fail(CL_INVALID_VALUE);
  }
}

/// Gives the host as many handles as it has room for, and how many there are.
template <class T>
void list_handles(const std::vector<T>& found, cl_uint capacity, T* handles, cl_uint* count) {
  require(handles ? capacity != 0 : count != nullptr, CL_INVALID_VALUE);
  if (handles)
    std::copy_n(found.begin(), std::min<std::size_t>(capacity, found.size()), handles);
  if (count)
    *count = found.size();
}

} // namespace

extern "C" {

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return guard([&] { list_handles({Platform::instance().handle()}, capacity, platforms, count); });
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return clGetPlatformIDs(capacity, platforms, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                         void* value, size_t* size) {
  return guard([&] {
    reply(platform_info(Platform::from_optional(platform), name), capacity, value, size);
  });
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type types, cl_uint capacity,
                      cl_device_id* devices, cl_uint* count) {
  return guard([&] {
    const DeviceList found = Platform::from_optional(platform).devices(types);
    list_handles(handles_of(found), capacity, devices, count);
    require(!found.empty(), CL_DEVICE_NOT_FOUND);
  });
}

void* clGetExtensionFunctionAddress(const char* name) {
  if (name && std::string_view(name) == "clIcdGetPlatformIDsKHR")
    return reinterpret_cast<void*>(&clIcdGetPlatformIDsKHR);
  return nullptr;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return Platform::find(platform) ? clGetExtensionFunctionAddress(name) : nullptr;
}

// These two are hints. The compiler stays, since a kernel that runs long is compiled again.
cl_int clUnloadCompiler() {
  return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
  return guard([&] { Platform::from(platform); });
}

} // extern "C"
} // namespace headrace::opencl
