#pragma once

#include "api/opencl/device.h"
#include "runtime/farewells.h"

namespace headrace::opencl {

class Context : public Handle<Context, cl_context, CL_INVALID_CONTEXT> {
public:
  using Notify = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

  struct Listener {
    Notify notify;
    void* user_data;

    void tell(const std::string& message) const;
  };

  Context(DeviceList devices, std::vector<cl_context_properties> properties, Listener listener);

  [[nodiscard]] const DeviceList& devices() const { return devices_; }
  [[nodiscard]] const std::vector<cl_context_properties>& properties() const { return properties_; }
  /// Whether any of its devices has memory of its own.
  [[nodiscard]] bool moves_buffers() const { return moves_buffers_; }
  Farewells& farewells() { return farewells_; }

  /// Tells the host what an error code cannot, if it gave a callback for that.
  void report(const std::string& message) const { listener_.tell(message); }
  [[noreturn]] void refuse(cl_int code, const std::string& message) const;

  /// Calls `allocate`, and refuses the call if that runs out of memory.
  template <class Allocate>
  auto allocating(Allocate allocate) const try {
    return allocate();
  } catch (const OutOfDeviceMemory& error) {
    refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, error.what());
  }

private:
  DeviceList devices_;
  std::vector<cl_context_properties> properties_;
  Listener listener_;
  bool moves_buffers_;
  Farewells farewells_;
};

} // namespace headrace::opencl
