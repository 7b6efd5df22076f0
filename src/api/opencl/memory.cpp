#include "api/opencl/memory.h"

#include "api/opencl/arguments.h"
#include "runtime/host_memory.h"

#include <algorithm>
#include <cstring>

namespace headrace::opencl {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags host_access =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags placement =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void check_flags(cl_mem_flags flags, cl_mem_flags allowed) {
  require(has_only(flags, allowed) && has_at_most_one(flags, kernel_access) &&
              has_at_most_one(flags, host_access),
          CL_INVALID_VALUE);
  require(!(flags & CL_MEM_USE_HOST_PTR) || has_at_most_one(flags, placement), CL_INVALID_VALUE);
}

/// A sub-buffer has its parent's flags, apart from those with which it allows less.
cl_mem_flags inherit_flags(cl_mem_flags flags, cl_mem_flags parent) {
  check_flags(flags, kernel_access | host_access);
  const auto narrow = [&](cl_mem_flags group, cl_mem_flags widest, cl_mem_flags narrowest) {
    const cl_mem_flags asked = flags & group;
    const cl_mem_flags allowed = parent & group;
    require(asked == 0 || asked == allowed || has_only(allowed, widest) || asked == narrowest,
            CL_INVALID_VALUE);
    return asked ? asked : allowed;
  };
  return narrow(kernel_access, CL_MEM_READ_WRITE, 0) |
         narrow(host_access, 0, CL_MEM_HOST_NO_ACCESS) | (parent & placement);
}

std::shared_ptr<Buffer> make_buffer(const BufferOptions& options) try {
  return std::make_shared<Buffer>(options);
} catch (const std::bad_alloc&) {
  fail(CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

Info memory_info(const Memory& memory, cl_mem_info name) {
  switch (name) {
  case CL_MEM_TYPE:
    return info::value<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
  case CL_MEM_FLAGS:
    return info::value<cl_mem_flags>(memory.flags());
  case CL_MEM_SIZE:
    return info::value<size_t>(memory.buffer()->size());
  case CL_MEM_HOST_PTR:
    return info::value<void*>(memory.flags() & CL_MEM_USE_HOST_PTR ? memory.buffer()->host_address()
                                                                   : nullptr);
  case CL_MEM_MAP_COUNT:
    return info::value<cl_uint>(memory.mapping_count());
  case CL_MEM_REFERENCE_COUNT:
    return info::value<cl_uint>(memory.references());
  case CL_MEM_CONTEXT:
    return info::value<cl_context>(memory.context().handle());
  case CL_MEM_ASSOCIATED_MEMOBJECT:
    return info::value<cl_mem>(memory.parent());
  case CL_MEM_OFFSET:
    return info::value<size_t>(memory.origin());
  case CL_MEM_USES_SVM_POINTER:
    return info::flag(false);
  case CL_MEM_PROPERTIES:
    return info::list(memory.properties());
  default:
    fail(CL_INVALID_VALUE);
  }
}

} // namespace

Memory::Memory(Context& context, cl_mem_flags flags, std::size_t size, void* host,
               std::vector<cl_mem_properties> properties)
    : context_(context), flags_(flags), properties_(std::move(properties)),
      buffer_(make_buffer(
          {.size = size,
           .host = flags & CL_MEM_USE_HOST_PTR ? static_cast<std::byte*>(host) : nullptr,
           .may_move = context.moves_buffers()})) {
  if (!(flags & CL_MEM_COPY_HOST_PTR))
    return;
  // With only one place where kernels can run, the content need not stop in the host's copy.
  const std::span content(static_cast<const std::byte*>(host), size);
  if (context.moves_buffers() && context.devices().size() == 1)
    context.allocating([&] { buffer_->write_on(context.devices().front()->device(), content); });
  else
    std::memcpy(buffer_->on_host({0, size}, Access::overwrite), host, size);
}

Memory::Memory(Memory& parent, cl_mem_flags flags, Extent part)
    : context_(parent.context()), parent_(parent), flags_(flags), origin_(part.begin),
      buffer_(std::make_shared<Buffer>(parent.buffer(), part)) {}

Extent Memory::extent(std::size_t offset, std::size_t size) const {
  require(offset <= buffer_->size() && size <= buffer_->size() - offset, CL_INVALID_VALUE);
  return {offset, offset + size};
}

void Memory::check_host_may(bool read, bool write) const {
  const cl_mem_flags forbidding = CL_MEM_HOST_NO_ACCESS | (read ? CL_MEM_HOST_WRITE_ONLY : 0) |
                                  (write ? CL_MEM_HOST_READ_ONLY : 0);
  require((flags_ & forbidding) == 0, CL_INVALID_OPERATION);
}

void Memory::add_mapping(void* address) {
  const std::scoped_lock lock(mutex_);
  mappings_.insert(address);
}

void Memory::remove_mapping(void* address) {
  const std::scoped_lock lock(mutex_);
  require(!mappings_.extract(address).empty(), CL_INVALID_VALUE);
}

std::size_t Memory::mapping_count() const {
  const std::scoped_lock lock(mutex_);
  return mappings_.size();
}

extern "C" {

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host, cl_int* error) {
  return guard(error, [&] {
    Context& owner = Context::from(context);
    std::vector copy = read_properties(properties, CL_INVALID_PROPERTY,
                                       [](auto, auto) { fail(CL_INVALID_PROPERTY); });
    check_flags(flags, kernel_access | host_access | placement);
    const auto holds_it = [&](const DeviceHandle* device) {
      return size <= device->max_buffer_bytes();
    };
    require(size != 0 && std::ranges::any_of(owner.devices(), holds_it), CL_INVALID_BUFFER_SIZE);
    const bool needs_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    require(needs_host == (host != nullptr), CL_INVALID_HOST_PTR);
    return Ref<Memory>::make(owner, flags ? flags : CL_MEM_READ_WRITE, size, host, std::move(copy))
        .give();
  });
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* error) {
  return clCreateBufferWithProperties(context, nullptr, flags, size, host, error);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* description, cl_int* error) {
  return guard(error, [&] {
    Memory& parent = Memory::from(buffer);
    require(parent.parent() == nullptr, CL_INVALID_MEM_OBJECT);
    const cl_mem_flags inherited = inherit_flags(flags, parent.flags());
    require(type == CL_BUFFER_CREATE_TYPE_REGION && description != nullptr, CL_INVALID_VALUE);
    const auto& region = *static_cast<const cl_buffer_region*>(description);
    require(region.size != 0, CL_INVALID_BUFFER_SIZE);
    const Extent part = parent.extent(region.origin, region.size);
    require(region.origin % buffer_alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    return Ref<Memory>::make(parent, inherited, part).give();
  });
}

cl_int clRetainMemObject(cl_mem memory) {
  return guard([&] { Memory::from(memory).retain(); });
}

cl_int clReleaseMemObject(cl_mem memory) {
  return guard([&] { Memory::from(memory).release(); });
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t capacity, void* value,
                          size_t* size) {
  return guard([&] { reply(memory_info(Memory::from(memory), name), capacity, value, size); });
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void(CL_CALLBACK* notify)(cl_mem, void*),
                                        void* user_data) {
  return guard([&] {
    const Memory& watched = Memory::from(memory);
    require(notify != nullptr, CL_INVALID_VALUE);
    // Holding the context puts its own callbacks after this one.
    watched.buffer()->farewells().add(
        [=, context = Ref(watched.context())] { notify(memory, user_data); });
  });
}

} // extern "C"
} // namespace headrace::opencl
