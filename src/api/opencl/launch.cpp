#include "api/opencl/enqueue.h"
#include "api/opencl/kernel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace headrace::opencl {
namespace {

/// A range as the host gives it.
struct RangeArguments {
  cl_uint dimensions;
  const size_t* offset;
  const size_t* global;
  const size_t* local;
};

Size3 padded(const size_t* given, cl_uint dimensions, std::uint64_t padding) {
  Size3 sizes{padding, padding, padding};
  if (given)
    std::copy_n(given, dimensions, sizes.begin());
  return sizes;
}

void check_group(const Size3& local, const Size3& global, const Kernel& kernel,
                 const Kernel::Version& version) {
  const Size3& limit = version.device->info().max_group_shape;
  std::uint64_t room = version.resources.max_group_size;
  for (std::size_t d = 0; d < local.size(); ++d) {
    require(local[d] != 0, CL_INVALID_WORK_GROUP_SIZE);
    if (local[d] > room)
      kernel.context().refuse(CL_INVALID_WORK_GROUP_SIZE,
                              fmt::format("a work-group of kernel '{}' has at most {} work-items",
                                          kernel.signature().name,
                                          version.resources.max_group_size));
    if (local[d] > limit[d])
      kernel.context().refuse(
          CL_INVALID_WORK_ITEM_SIZE,
          fmt::format("a work-group has at most {} work-items in dimension {}", limit[d], d));
    require(global[d] % local[d] == 0, CL_INVALID_WORK_GROUP_SIZE);
    room /= local[d];
  }
}

/// Yields nothing for a range that is valid but empty.
std::optional<Range> checked_range(const RangeArguments& given, const Kernel& kernel,
                                   const Kernel::Version& version) {
  require(given.dimensions >= 1 && given.dimensions <= 3, CL_INVALID_WORK_DIMENSION);
  Range range{.dimensions = given.dimensions,
              .offset = padded(given.offset, given.dimensions, 0),
              .global = padded(given.global, given.dimensions, 1)};
  if (!given.global || std::ranges::count(range.global, 0) != 0)
    return std::nullopt;

  std::uint64_t items = 1;
  for (std::size_t d = 0; d < range.global.size(); ++d) {
    require(!__builtin_mul_overflow(items, range.global[d], &items), CL_INVALID_GLOBAL_WORK_SIZE);
    require(range.offset[d] <= SIZE_MAX - range.global[d], CL_INVALID_GLOBAL_OFFSET);
  }

  const std::optional<Size3>& required = kernel.signature().required_group_size;
  range.local = given.local ? padded(given.local, given.dimensions, 1) : required;
  require(!required || range.local == required, CL_INVALID_WORK_GROUP_SIZE);
  if (range.local)
    check_group(*range.local, range.global, kernel, version);
  return range;
}

void check_local_memory(const Kernel& kernel, const Kernel::Version& version) {
  const std::uint64_t needed = kernel.local_bytes(version);
  const std::uint64_t limit = version.device->info().local_bytes;
  if (needed > limit)
    kernel.context().refuse(CL_OUT_OF_RESOURCES,
                            fmt::format("kernel '{}' needs {} bytes of local memory, and the "
                                        "device has {}",
                                        kernel.signature().name, needed, limit));
}

void print(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void launch(Enqueue& command, cl_kernel handle, const RangeArguments& given) {
  const Kernel& kernel = Kernel::from(handle);
  require(&kernel.context() == &command.context(), CL_INVALID_CONTEXT);
  const Kernel::Version& version =
      kernel.version(command.device().handle(), CL_INVALID_PROGRAM_EXECUTABLE);
  const std::optional<Range> range = checked_range(given, kernel, version);
  KernelLaunch prepared = kernel.prepare(version, range.value_or(Range{}), command.stream());
  check_local_memory(kernel, version);
  if (!range) {
    command.submit_empty();
    return;
  }
  command.context().allocating([&] { prepared.reserve_buffers(); });
  const Urgency urgency{.brief = prepared.is_brief()};
  command.submit(urgency, [prepared = std::move(prepared)]() mutable {
    const LaunchResult result = prepared.run();
    if (!result.printed.empty())
      print(result.printed);
    return result.simulated_time;
  });
}

} // namespace

extern "C" {

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_NDRANGE_KERNEL, {count, wait_list, event});
    launch(command, kernel, {dimensions, offset, global, local});
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                     const cl_event* wait_list, cl_event* event) {
  return guard([&] {
    Enqueue command(queue, CL_COMMAND_TASK, {count, wait_list, event});
    const size_t one = 1;
    launch(command, kernel, {1, nullptr, &one, &one});
  });
}

} // extern "C"
} // namespace headrace::opencl
