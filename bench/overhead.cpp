// What the calls around a kernel cost, in microseconds, on the first device of the first platform.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <vector>

namespace {

void check(cl_int status) {
  if (status == CL_SUCCESS)
    return;
  fmt::print(stderr, "OpenCL error {}\n", status);
  std::exit(1);
}

/// Prints the median time of `call`, made in batches that each end with `finish`.
void report(const char* name, int batch, const auto& call, const auto& finish) {
  std::array<std::chrono::duration<double, std::micro>, 41> times;
  for (auto& time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < batch; ++i)
      call();
    finish();
    time = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);
  fmt::print("{} {:.2f}\n", name, times[times.size() / 2].count() / batch);
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape)
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_int status = CL_SUCCESS;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  const char* source = "kernel void bump(global int *p) { p[get_global_id(0)]++; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "bump", nullptr);

  std::vector<int> host(1024);
  const std::size_t items = host.size();
  const std::size_t bytes = items * sizeof(int);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host.data(), &status);
  check(status);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&buffer)));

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
