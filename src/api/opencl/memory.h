#pragma once

#include "api/opencl/context.h"
#include "runtime/buffer.h"

#include <set>

namespace headrace::opencl {

/// A memory object. Commands hold its Buffer, which may thus outlive it.
class Memory : public Handle<Memory, cl_mem, CL_INVALID_MEM_OBJECT> {
public:
  Memory(Context& context, cl_mem_flags flags, std::size_t size, void* host,
         std::vector<cl_mem_properties> properties);
  /// A sub-buffer.
  Memory(Memory& parent, cl_mem_flags flags, Extent part);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] cl_mem_flags flags() const { return flags_; }
  [[nodiscard]] const std::shared_ptr<Buffer>& buffer() const { return buffer_; }
  [[nodiscard]] const std::vector<cl_mem_properties>& properties() const { return properties_; }
  [[nodiscard]] cl_mem parent() const { return parent_.handle(); }
  /// The buffer that it is part of, or itself, and where in that it starts.
  [[nodiscard]] const Memory& root() const { return parent_ ? *parent_ : *this; }
  [[nodiscard]] std::size_t origin() const { return origin_; }

  /// Fails with CL_INVALID_VALUE unless all of these bytes are in it.
  [[nodiscard]] Extent extent(std::size_t offset, std::size_t size) const;
  /// Fails with CL_INVALID_OPERATION if its flags forbid the host this use.
  void check_host_may(bool read, bool write) const;

  void add_mapping(void* address);
  /// Fails with CL_INVALID_VALUE if there is none at this address.
  void remove_mapping(void* address);
  [[nodiscard]] std::size_t mapping_count() const;

private:
  Ref<Context> context_;
  Ref<Memory> parent_;
  cl_mem_flags flags_;
  std::size_t origin_ = 0;
  std::vector<cl_mem_properties> properties_;
  std::shared_ptr<Buffer> buffer_;

  mutable std::mutex mutex_;
  std::multiset<void*> mappings_;
};

} // namespace headrace::opencl
