// How fast buffers move, in GB/s, on the first device of the first platform, and how far a copy
// overlaps a kernel of another queue.

#include "calls.h"

namespace {

constexpr std::size_t bytes = std::size_t{256} << 20;
constexpr std::size_t rounds = 9;

constexpr const char* busy_source = R"(
  kernel void k(global uint *p) {
    uint x = p[get_global_id(0)];
    for (int i = 0; i < 10000; i++) x = x * x + (x >> 7);
    p[get_global_id(0)] = x;
  })";

} // namespace

int main() { // NOLINT(bugprone-exception-escape)
  const FirstDevice device;
  cl_command_queue queue = device.make_queue();
  std::vector<char> pageable(bytes, 1);
  cl_mem buffer = device.make_buffer(CL_MEM_COPY_HOST_PTR, bytes, pageable.data());
  cl_mem other = device.make_buffer(CL_MEM_COPY_HOST_PTR, bytes, pageable.data());

  const auto map = [&](cl_mem memory, cl_map_flags flags) {
    cl_int status = CL_SUCCESS;
    void* address =
        clEnqueueMapBuffer(queue, memory, CL_TRUE, flags, 0, bytes, 0, nullptr, nullptr, &status);
    check(status);
    return address;
  };
  const auto write = [&](const void* from) {
    check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, bytes, from, 0, nullptr, nullptr));
  };
  const auto read = [&](void* to) {
    check(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, bytes, to, 0, nullptr, nullptr));
  };
  const auto copy = [&] {
    check(clEnqueueCopyBuffer(queue, other, buffer, 0, 0, bytes, 0, nullptr, nullptr));
  };
  const auto time = [&](const auto& enqueue) {
    return median_time(rounds, [&] {
      enqueue();
      check(clFinish(queue));
    });
  };
  const auto report = [&](const char* name, const auto& enqueue) {
    fmt::print("{} {:.1f}\n", name, bytes / time(enqueue) / 1e3);
  };

  void* pinned = map(device.make_buffer(CL_MEM_ALLOC_HOST_PTR, bytes, nullptr), CL_MAP_WRITE);
  std::ranges::copy(pageable, static_cast<char*>(pinned));
  report("write_pageable", [&] { write(pageable.data()); });
  report("read_pageable", [&] { read(pageable.data()); });
  report("write_pinned", [&] { write(pinned); });
  report("read_pinned", [&] { read(pinned); });
  report("copy", copy);
  report("copy_and_map", [&] {
    copy();
    check(clEnqueueUnmapMemObject(queue, buffer, map(buffer, CL_MAP_READ), 0, nullptr, nullptr));
  });

  cl_command_queue second = device.make_queue();
  cl_kernel kernel = device.make_kernel(busy_source, other);
  const auto beside_kernel = [&](const auto& enqueue) {
    return time([&] {
      const std::size_t items = 1 << 22;
      check(
          clEnqueueNDRangeKernel(second, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
      check(clFlush(second));
      enqueue();
      check(clFlush(queue));
      check(clFinish(second));
    });
  };
  fmt::print("milliseconds: kernel {:.2f}, write {:.2f}, both {:.2f}\n", beside_kernel([] {}) / 1e3,
             time([&] { write(pinned); }) / 1e3, beside_kernel([&] { write(pinned); }) / 1e3);
  return std::ranges::count(pageable, 1) == bytes ? 0 : 1;
}
