// What the calls around a kernel cost, in microseconds, on the first device of the first platform.

#include "calls.h"

namespace {

/// Prints the median time of `call`, made in batches that each end with `finish`.
void report(const char* name, int batch, const auto& call, const auto& finish) {
  const double time = median_time(41, [&] {
    for (int i = 0; i < batch; ++i)
      call();
    finish();
  });
  fmt::print("{} {:.2f}\n", name, time / batch);
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape)
  const FirstDevice device;
  cl_command_queue queue = device.make_queue();
  std::vector<int> host(1024);
  const std::size_t items = host.size();
  const std::size_t bytes = items * sizeof(int);
  cl_mem buffer = device.make_buffer(CL_MEM_COPY_HOST_PTR, bytes, host.data());
  cl_kernel kernel =
      device.make_kernel("kernel void k(global int *p) { p[get_global_id(0)]++; }", buffer);

  int launches = 0;
  const auto launch = [&] {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    ++launches;
  };
  const auto finish = [&] { check(clFinish(queue)); };
  const auto launch_and_wait = [&] {
    launch();
    finish();
  };
  const auto read = [&] {
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, host.data(), 0, nullptr, nullptr));
  };
  report("launch_and_wait", 200, launch_and_wait, [] {});
  report("launch_in_a_batch", 2000, launch, finish);
  report("blocking_read", 200, read, [] {});
  return host == std::vector<int>(items, launches) ? 0 : 1;
}
