#include "api/opencl/kernel.h"

#include "api/opencl/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace headrace::opencl {
namespace {

bool takes_same_arguments(const Signature& a, const Signature& b) {
  const auto alike = [](const Parameter& p, const Parameter& q) {
    return p.kind == q.kind && (p.kind != ParameterKind::value || p.size == q.size);
  };
  return std::ranges::equal(a.parameters, b.parameters, alike) &&
         a.required_group_size == b.required_group_size;
}

} // namespace

Kernel::Kernel(Program& program, std::string_view name)
    : attachment_(program), state_(program.state()) {
  first_executable(*state_);
  bool some_lack_it = false;
  for (std::size_t position = 0; position < state_->size(); ++position) {
    const DeviceProgram& part = (*state_)[position];
    if (!part.is_runnable())
      continue;
    const std::vector<Signature>& kernels = part.module->kernels;
    const auto found = std::ranges::find(kernels, name, &Signature::name);
    if (found == kernels.end()) {
      some_lack_it = true;
      continue;
    }
    require(!signature_ || takes_same_arguments(*signature_, *found), CL_INVALID_KERNEL_DEFINITION);
    signature_ = &*found;
    const std::shared_ptr<DeviceKernel>& code = part.kernels[found - kernels.begin()];
    versions_.push_back({program.devices()[position], code, code->resources()});
  }
  require(signature_ != nullptr, CL_INVALID_KERNEL_NAME);
  require(!some_lack_it, CL_INVALID_KERNEL_DEFINITION);
  bindings_.resize(signature_->parameters.size());
}

Kernel::Kernel(const Kernel& other)
    : Handle(), attachment_(other.attachment_), state_(other.state_), signature_(other.signature_),
      versions_(other.versions_) {
  const std::scoped_lock lock(other.mutex_);
  bindings_ = other.bindings_;
}

const Parameter& Kernel::parameter(cl_uint index) const {
  require(index < signature_->parameters.size(), CL_INVALID_ARG_INDEX);
  return signature_->parameters[index];
}

const Kernel::Version& Kernel::version(cl_device_id device, cl_int otherwise) const {
  const auto found = std::ranges::find_if(
      versions_, [&](const Version& version) { return version.device->handle() == device; });
  require(found != versions_.end(), otherwise);
  return *found;
}

void Kernel::set_argument(cl_uint index, std::size_t size, const void* value) {
  Binding binding = bind(index, size, value);
  const std::scoped_lock lock(mutex_);
  bindings_[index] = std::move(binding);
}

Binding Kernel::bind(cl_uint index, std::size_t size, const void* value) const {
  const Parameter& declared = parameter(index);
  if (declared.kind == ParameterKind::local) {
    if (value)
      refuse(CL_INVALID_ARG_VALUE, index, "is local, so it takes a size and no value");
    if (size == 0)
      refuse(CL_INVALID_ARG_SIZE, index, "is local, so its size cannot be 0");
    return LocalArgument{size};
  }

  const bool is_value = declared.kind == ParameterKind::value;
  if (is_value && !value)
    refuse(CL_INVALID_ARG_VALUE, index, "needs a value");
  const std::size_t expected = is_value ? declared.size : sizeof(cl_mem);
  if (size != expected)
    refuse(CL_INVALID_ARG_SIZE, index, fmt::format("takes {} bytes, not {}", expected, size));
  const auto* bytes = static_cast<const std::byte*>(value);
  if (is_value)
    return ValueBinding(bytes, bytes + size);

  cl_mem handle = nullptr;
  if (value)
    std::memcpy(static_cast<void*>(&handle), value, size);
  if (!handle)
    return NullBinding{};
  const Memory* memory = Memory::find(handle);
  if (!memory || &memory->context() != &context())
    refuse(CL_INVALID_MEM_OBJECT, index, "takes a buffer of the kernel's context");
  const bool only_read =
      declared.kind == ParameterKind::constant || (memory->flags() & CL_MEM_READ_ONLY);
  return BufferBinding{memory->buffer(), only_read ? Access::read : Access::modify};
}

std::uint64_t Kernel::local_bytes(const Version& version) const {
  const std::scoped_lock lock(mutex_);
  std::uint64_t total = version.resources.local_bytes;
  for (const Binding& binding : bindings_)
    if (const auto* local = std::get_if<LocalArgument>(&binding))
      total += std::min<std::uint64_t>(local->size, UINT64_MAX - total);
  return total;
}

KernelLaunch Kernel::prepare(const Version& version, const Range& range, Stream* stream) const try {
  const std::scoped_lock lock(mutex_);
  return {version.device->device(), version.code, range, bindings_, stream};
} catch (const UnboundParameter& unbound) {
  refuse(CL_INVALID_KERNEL_ARGS, unbound.index, "has no argument, or its buffer was released");
}

void Kernel::refuse(cl_int code, std::size_t index, std::string_view reason) const {
  context().refuse(code, fmt::format("parameter '{}' of kernel '{}' {}",
                                     signature_->parameters[index].name, signature_->name, reason));
}

extern "C" {

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
  return guard(error, [&] {
    Program& owner = Program::from(program);
    require(name != nullptr, CL_INVALID_VALUE);
    owner.build_loaded_executables();
    return Ref<Kernel>::make(owner, name).give();
  });
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel* kernels,
                                cl_uint* count) {
  return guard([&] {
    Program& owner = Program::from(program);
    owner.build_loaded_executables();
    const Program::State state = owner.state();
    std::vector<Ref<Kernel>> made;
    for (const Signature& signature : first_executable(*state).kernels) {
      // One that the devices define differently is left out.
      const cl_int code = guard([&] { made.push_back(Ref<Kernel>::make(owner, signature.name)); });
      require(code == CL_SUCCESS || code == CL_INVALID_KERNEL_DEFINITION, code);
    }
    if (kernels) {
      require(capacity >= made.size(), CL_INVALID_VALUE);
      for (Ref<Kernel>& kernel : made)
        *kernels++ = std::move(kernel).give();
    }
    if (count)
      *count = made.size();
  });
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int* error) {
  return guard(error, [&] { return Ref<Kernel>::make(Kernel::from(kernel)).give(); });
}

cl_int clRetainKernel(cl_kernel kernel) {
  return guard([&] { Kernel::from(kernel).retain(); });
}

cl_int clReleaseKernel(cl_kernel kernel) {
  return guard([&] { Kernel::from(kernel).release(); });
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return guard([&] { Kernel::from(kernel).set_argument(index, size, value); });
}

} // extern "C"
} // namespace headrace::opencl
