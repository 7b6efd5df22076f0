#pragma once

#include "api/opencl/program.h"
#include "runtime/kernel_launch.h"

namespace headrace::opencl {

class Kernel : public Handle<Kernel, cl_kernel, CL_INVALID_KERNEL> {
public:
  /// The kernel as one device has it.
  struct Version {
    DeviceHandle* device;
    std::shared_ptr<DeviceKernel> code;
    KernelResources resources;
  };

  Kernel(Program& program, std::string_view name);
  /// With the other's arguments too.
  Kernel(const Kernel& other);

  [[nodiscard]] Program& program() const { return attachment_.program(); }
  [[nodiscard]] Context& context() const { return program().context(); }
  [[nodiscard]] const Signature& signature() const { return *signature_; }
  [[nodiscard]] const Parameter& parameter(cl_uint index) const;
  /// Fails with `otherwise` if the program is not built for the device.
  [[nodiscard]] const Version& version(cl_device_id device, cl_int otherwise) const;

  void set_argument(cl_uint index, std::size_t size, const void* value);
  /// Its own variables and its local arguments, or the largest number if their sum is larger.
  [[nodiscard]] std::uint64_t local_bytes(const Version& version) const;
  [[nodiscard]] KernelLaunch prepare(const Version& version, const Range& range,
                                     Stream* stream) const;

private:
  [[nodiscard]] Binding bind(cl_uint index, std::size_t size, const void* value) const;
  [[noreturn]] void refuse(cl_int code, std::size_t index, std::string_view reason) const;

  Program::Attachment attachment_;
  Program::State state_; ///< Owns the signature.
  const Signature* signature_ = nullptr;
  std::vector<Version> versions_;

  mutable std::mutex mutex_;
  std::vector<Binding> bindings_;
};

} // namespace headrace::opencl
