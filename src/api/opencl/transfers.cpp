#include "api/opencl/arguments.h"
#include "api/opencl/enqueue.h"
#include "runtime/transfer.h"

// The commands that read, write, copy, fill, map and migrate buffers.

namespace headrace::opencl {
namespace {

/// About what can be copied in the time that it takes to wake a thread.
constexpr std::size_t brief_bytes = std::size_t{128} << 10;

Urgency urgency(const Enqueue& command, std::size_t bytes, bool blocking = false) {
  return {.blocking = blocking,
          .brief = bytes <= brief_bytes && !command.context().moves_buffers()};
}

/// A GPU's driver takes a copy of this much at once, rather than wait for the stream.
constexpr std::size_t staged_bytes = std::size_t{64} << 10;

/// The command's stream, if it has one, with room for the buffer on its device.
Stream* stream_for(const Enqueue& command, const Memory& memory) {
  Stream* stream = command.stream();
  if (stream)
    command.context().allocating([&] { memory.buffer()->reserve_on(stream->device()); });
  return stream;
}

/// The host's own part of a command comes after all that the stream holds, if there is one.
void turn_to_host(Stream* stream) {
  if (stream) {
    stream->finish();
    stream->start_clock();
  }
}

/// One side of a rectangular transfer, as the host gives it.
struct Rectangle {
  const size_t* origin;
  size_t row_pitch;
  size_t slice_pitch;
};

Size3 checked_region(const size_t* region) {
  require(region && region[0] != 0 && region[1] != 0 && region[2] != 0, CL_INVALID_VALUE);
  return {region[0], region[1], region[2]};
}

/// a * b + c, which must not wrap.
std::size_t multiply_add(std::size_t a, std::size_t b, std::size_t c) {
  std::size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
          CL_INVALID_VALUE);
  return result;
}

BoxLayout checked_layout(const Rectangle& given, const Size3& region) {
  require(given.origin != nullptr, CL_INVALID_VALUE);
  const std::size_t row = given.row_pitch ? given.row_pitch : region[0];
  const std::size_t rows = multiply_add(region[1], row, 0);
  const std::size_t slice = given.slice_pitch ? given.slice_pitch : rows;
  require(row >= region[0] && slice >= rows && slice % row == 0, CL_INVALID_VALUE);
  const std::size_t offset =
      multiply_add(given.origin[2], slice, multiply_add(given.origin[1], row, given.origin[0]));
  multiply_add(region[2], slice, offset); // So that no address in the box wraps.
  return {offset, row, slice};
}

/// A box inside a buffer.
class BufferBox {
public:
  BufferBox(const Memory& memory, const BoxLayout& layout, const Size3& region)
      : buffer_(memory.buffer()), hull_(memory.extent(layout.offset, layout.hull(region).size())),
        is_dense_(layout.is_dense(region)) {}

  [[nodiscard]] std::size_t span() const { return hull_.size(); }
  [[nodiscard]] const std::byte* for_reading() const {
    return buffer_->on_host(hull_, Access::read);
  }
  [[nodiscard]] std::byte* for_writing() const { return buffer_->on_host(hull_, writing()); }

  [[nodiscard]] bool is_current_on(const Stream& stream) const {
    return buffer_->is_current_on(stream.device(), hull_);
  }
  [[nodiscard]] std::uintptr_t for_reading(Stream& stream) const {
    return buffer_->on_stream(stream, hull_, Access::read);
  }
  [[nodiscard]] std::uintptr_t for_writing(Stream& stream) const {
    return buffer_->on_stream(stream, hull_, writing());
  }
  /// Whether writing it there moves nothing first.
  [[nodiscard]] bool is_ready_on(const Stream& stream) const {
    return is_dense_ || is_current_on(stream);
  }

private:
  [[nodiscard]] Access writing() const { return is_dense_ ? Access::overwrite : Access::modify; }

  std::shared_ptr<Buffer> buffer_;
  Extent hull_;
  bool is_dense_;
};

Route rectangular_route(const Rectangle& from, const Rectangle& to, const size_t* given) {
  const Size3 region = checked_region(given);
  return {checked_layout(from, region), checked_layout(to, region), region};
}

void read(Enqueue& command, cl_mem buffer, void* host, const Route& route, bool blocking) {
  const Memory& memory = command.memory(buffer);
  BufferBox source(memory, route.from, route.region);
  require(host != nullptr, CL_INVALID_VALUE);
  memory.check_host_may(true, false);
  const Urgency how = urgency(command, source.span(), blocking);
  command.submit(how, [=, source = std::move(source), stream = command.stream()] {
    if (stream && source.is_current_on(*stream))
      return stream->copy(Direction::to_host, reinterpret_cast<std::uintptr_t>(host),
                          source.for_reading(*stream), route);
    turn_to_host(stream);
    copy_box(static_cast<std::byte*>(host), route.to, source.for_reading(), route.from,
             route.region);
  });
}

void write(Enqueue& command, cl_mem buffer, const void* host, const Route& route, bool blocking) {
  const Memory& memory = command.memory(buffer);
  BufferBox target(memory, route.to, route.region);
  require(host != nullptr, CL_INVALID_VALUE);
  memory.check_host_may(false, true);
  Urgency how = urgency(command, target.span(), blocking);
  Stream* stream = stream_for(command, memory);
  if (stream)
    how.brief = target.span() <= staged_bytes && target.is_ready_on(*stream);
  command.submit(how, [=, target = std::move(target)] {
    if (stream)
      return stream->copy(Direction::to_device, target.for_writing(*stream),
                          reinterpret_cast<std::uintptr_t>(host), route);
    copy_box(target.for_writing(), route.to, static_cast<const std::byte*>(host), route.from,
             route.region);
  });
}

void copy(Enqueue& command, cl_mem source_buffer, cl_mem target_buffer, const Route& route) {
  const Memory& from = command.memory(source_buffer);
  const Memory& to = command.memory(target_buffer);
  const BufferBox source(from, route.from, route.region);
  const BufferBox target(to, route.to, route.region);
  require(&from != &to || route.from.row_pitch == route.to.row_pitch ||
              route.from.slice_pitch == route.to.slice_pitch,
          CL_INVALID_VALUE);
  if (&from.root() == &to.root()) {
    Route in_root = route;
    in_root.from.offset += from.origin();
    in_root.to.offset += to.origin();
    require(!boxes_overlap(in_root.from, in_root.to, route.region), CL_MEM_COPY_OVERLAP);
  }
  if (Stream* stream = stream_for(command, to)) {
    stream_for(command, from);
    command.submit({.brief = source.is_current_on(*stream) && target.is_ready_on(*stream)}, [=] {
      const std::uintptr_t address = source.for_reading(*stream);
      stream->copy(Direction::within_device, target.for_writing(*stream), address, route);
    });
    return;
  }
  command.submit(urgency(command, target.span()), [=] {
    const std::byte* bytes = source.for_reading();
    copy_box(target.for_writing(), route.to, bytes, route.from, route.region);
  });
}

Access map_access(const Memory& memory, cl_map_flags flags) {
  const bool invalidates = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  require(invalidates || has_only(flags, CL_MAP_READ | CL_MAP_WRITE), CL_INVALID_VALUE);
  memory.check_host_may(flags & CL_MAP_READ, invalidates || (flags & CL_MAP_WRITE));
  if (invalidates)
    return Access::overwrite;
  return flags == CL_MAP_READ ? Access::read : Access::modify;
}

} // namespace

extern "C" {

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* host, cl_uint count, const cl_event* wait_list,
                           cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_READ_BUFFER, {count, wait_list, event});
    read(command, buffer, host, Route::linear(offset, 0, size), blocking);
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* host, cl_uint count, const cl_event* wait_list,
                            cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_WRITE_BUFFER, {count, wait_list, event});
    write(command, buffer, host, Route::linear(0, offset, size), blocking);
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target,
                           size_t source_offset, size_t target_offset, size_t size, cl_uint count,
                           const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_COPY_BUFFER, {count, wait_list, event});
    copy(command, source, target, Route::linear(source_offset, target_offset, size));
  });
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t* buffer_origin, const size_t* host_origin,
                               const size_t* region, size_t buffer_row, size_t buffer_slice,
                               size_t host_row, size_t host_slice, void* host, cl_uint count,
                               const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_READ_BUFFER_RECT, {count, wait_list, event});
    const Route route = rectangular_route({buffer_origin, buffer_row, buffer_slice},
                                          {host_origin, host_row, host_slice}, region);
    read(command, buffer, host, route, blocking);
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t* buffer_origin, const size_t* host_origin,
                                const size_t* region, size_t buffer_row, size_t buffer_slice,
                                size_t host_row, size_t host_slice, const void* host, cl_uint count,
                                const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_WRITE_BUFFER_RECT, {count, wait_list, event});
    const Route route = rectangular_route({host_origin, host_row, host_slice},
                                          {buffer_origin, buffer_row, buffer_slice}, region);
    write(command, buffer, host, route, blocking);
  });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem target,
                               const size_t* source_origin, const size_t* target_origin,
                               const size_t* region, size_t source_row, size_t source_slice,
                               size_t target_row, size_t target_slice, cl_uint count,
                               const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_COPY_BUFFER_RECT, {count, wait_list, event});
    const Route route = rectangular_route({source_origin, source_row, source_slice},
                                          {target_origin, target_row, target_slice}, region);
    copy(command, source, target, route);
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint count,
                           const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_FILL_BUFFER, {count, wait_list, event});
    const Memory& memory = command.memory(buffer);
    const Extent part = memory.extent(offset, size);
    require(pattern && std::has_single_bit(pattern_size) && pattern_size <= sizeof(cl_long16),
            CL_INVALID_VALUE);
    require(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE);
    const auto* bytes = static_cast<const std::byte*>(pattern);
    Stream* stream = stream_for(command, memory);
    const Urgency how = stream ? Urgency{.brief = true} : urgency(command, size);
    command.submit(how, [part, stream, target = memory.buffer(),
                         kept = std::vector(bytes, bytes + pattern_size)] {
      if (stream)
        return stream->fill(target->on_stream(*stream, part, Access::overwrite) + part.begin,
                            part.size(), kept);
      fill_pattern({target->on_host(part, Access::overwrite) + part.begin, part.size()}, kept);
    });
  });
}

// A mapping is the buffer's own place in the host's memory, so on the CPU nothing is copied.
void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                         const cl_event* wait_list, cl_event* event, cl_int* error) {
  return guard(error, [&]() -> void* {
    Enqueue command(queue, CL_COMMAND_MAP_BUFFER, {count, wait_list, event});
    Memory& memory = command.memory(buffer);
    const Extent part = memory.extent(offset, size);
    require(size != 0, CL_INVALID_VALUE);
    const Access access = map_access(memory, flags);
    command.submit(urgency(command, 0, blocking),
                   [=, mapped = memory.buffer(), stream = command.stream()] {
                     // A host that maps a buffer will copy to or from that place again.
                     if (stream)
                       mapped->pin_for(stream->device());
                     turn_to_host(stream);
                     mapped->on_host(part, access);
                   });
    std::byte* address = memory.buffer()->host_address() + offset;
    memory.add_mapping(address);
    return address;
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void* address, cl_uint count,
                               const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_UNMAP_MEM_OBJECT, {count, wait_list, event});
    command.memory(memory).remove_mapping(address);
    command.submit_empty();
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint memory_count,
                                  const cl_mem* memories, cl_mem_migration_flags flags,
                                  cl_uint count, const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, {count, wait_list, event});
    std::vector<std::shared_ptr<Buffer>> buffers;
    for (cl_mem handle : required_list(memories, memory_count))
      buffers.push_back(command.memory(handle).buffer());
    require(has_only(flags, CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
            CL_INVALID_VALUE);
    if (!(flags & CL_MIGRATE_MEM_OBJECT_HOST))
      for (cl_mem handle : required_list(memories, memory_count))
        stream_for(command, command.memory(handle));
    const Access access =
        flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? Access::overwrite : Access::read;
    command.submit(urgency(command, 0),
                   [=, device = &command.device().device(), stream = command.stream()] {
                     turn_to_host(stream);
                     for (const std::shared_ptr<Buffer>& buffer : buffers) {
                       if (flags & CL_MIGRATE_MEM_OBJECT_HOST)
                         buffer->on_host({0, buffer->size()}, access);
                       else
                         buffer->on_device(*device, access);
                     }
                   });
  });
}

} // extern "C"
} // namespace headrace::opencl
