#pragma once

// What the programs that time OpenCL calls share.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <vector>

inline void check(cl_int status) {
  if (status == CL_SUCCESS)
    return;
  fmt::print(stderr, "OpenCL error {}\n", status);
  std::exit(1);
}

/// The median of so many timings of `work`, in microseconds.
double median_time(std::size_t rounds, const auto& work) {
  std::vector<std::chrono::duration<double, std::micro>> times(rounds);
  for (auto& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);
  return times[rounds / 2].count();
}

/// The first device of the first platform.
struct FirstDevice {
  FirstDevice() {
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, nullptr));
    context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  }

  [[nodiscard]] cl_command_queue make_queue() const {
    return clCreateCommandQueueWithProperties(context, id, nullptr, nullptr);
  }

  [[nodiscard]] cl_mem make_buffer(cl_mem_flags flags, std::size_t size, void* host) const {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(context, flags, size, host, &status);
    check(status);
    return buffer;
  }

  /// The kernel `k` of `source`, whose one argument is `buffer`.
  [[nodiscard]] cl_kernel make_kernel(const char* source, cl_mem buffer) const {
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 1, &id, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "k", nullptr);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&buffer)));
    return kernel;
  }

  cl_device_id id = nullptr;
  cl_context context;
};
