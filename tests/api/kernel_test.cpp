#include "api/fixture.h"

#include <thread>

namespace headrace::test {
namespace {

FOR_EACH_DEVICE(Kernels, OnDevice);

constexpr const char* every_kind_source = R"(
  typedef struct { char tag; int amount; } Step;
  kernel void k(global int* restrict out, constant int* table, local int* shared, Step step,
                global int* optional) {
    shared[get_local_id(0)] = table[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[1 - get_local_id(0)] + step.amount + (optional ? 1000 : 0);
  })";

TEST_P(Kernels, TakeEveryKindOfArgument) {
  cl_kernel kernel = make_kernel(every_kind_source);
  cl_mem out = make_buffer(Ints(4));
  struct {
    cl_char tag;
    cl_int amount;
  } step{0, 10};
  set_arguments(kernel, out, make_buffer({1, 2, 3, 4}));
  ok(clSetKernelArg(kernel, 2, 8, nullptr));
  ok(clSetKernelArg(kernel, 3, sizeof step, &step));
  ok(clSetKernelArg(kernel, 4, sizeof(cl_mem), nullptr));
  const size_t global = 4;
  const size_t local = 2;
  ok(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr));
  EXPECT_THAT(read(out), ElementsAre(12, 11, 14, 13));
  EXPECT_EQ(ask<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE), 8);

  ok(clSetKernelArg(kernel, 2, SIZE_MAX, nullptr));
  EXPECT_EQ(launch(kernel, 4), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(reports, ElementsAre(HasSubstr("bytes of local memory, and the device has")));
}

TEST_P(Kernels, ABadArgumentIsReportedByName) {
  cl_kernel kernel = make_kernel(every_kind_source);
  const cl_long wrong = 0;
  const void* not_a_buffer = queue;
  EXPECT_EQ(clSetKernelArg(kernel, 5, 8, &wrong), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(kernel, 0, 8, static_cast<const void*>(&not_a_buffer)),
            CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(kernel, 2, 8, &wrong), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(kernel, 2, 0, nullptr), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(kernel, 3, 4, &wrong), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(kernel, 3, 8, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(launch(kernel, 1), CL_INVALID_KERNEL_ARGS);
  EXPECT_THAT(
      reports,
      ElementsAre("parameter 'out' of kernel 'k' takes a buffer of the kernel's context",
                  "parameter 'shared' of kernel 'k' is local, so it takes a size and no value",
                  "parameter 'shared' of kernel 'k' is local, so its size cannot be 0",
                  "parameter 'step' of kernel 'k' takes 8 bytes, not 4",
                  "parameter 'step' of kernel 'k' needs a value",
                  "parameter 'out' of kernel 'k' has no argument, or its buffer was released"));
}

TEST_P(Kernels, DescribeTheirParameters) {
  cl_kernel kernel = make_kernel(every_kind_source, "-cl-kernel-arg-info");
  EXPECT_EQ(ask<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 5);
  EXPECT_EQ(ask_text(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME), "table");
  EXPECT_EQ(ask_text(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_TYPE_NAME), "int*");
  EXPECT_EQ(ask<cl_uint>(clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
            CL_KERNEL_ARG_ADDRESS_LOCAL);
  EXPECT_EQ(ask<cl_bitfield>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_RESTRICT);
}

TEST_P(Kernels, ALaunchAndACloneKeepTheArgumentsThatTheyHad) {
  cl_kernel kernel = make_kernel("kernel void k(global int* p, int i) { p[i] += 1; }");
  cl_mem buffer = make_buffer({0, 0, 0});
  cl_event gate = make_gate();
  set_arguments(kernel, buffer, 0);
  cl_kernel clone = make(clCloneKernel, clReleaseKernel, kernel);
  set_arguments(kernel, buffer, 1);
  ok(clEnqueueTask(queue, kernel, 1, &gate, nullptr));
  set_arguments(kernel, buffer, 2);
  ok(clEnqueueTask(queue, clone, 0, nullptr, nullptr));
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_THAT(read(buffer), ElementsAre(1, 1, 0));
}

TEST_P(Kernels, AReleasedArgumentIsAnError) {
  cl_kernel increment = make_kernel(increment_source);
  cl_mem buffer = clCreateBuffer(context, 0, 4, nullptr, nullptr);
  set_arguments(increment, buffer);
  ok(clReleaseMemObject(buffer));
  EXPECT_EQ(launch(increment, 1), CL_INVALID_KERNEL_ARGS);
}

TEST_P(Kernels, ARangeIsChecked) {
  cl_kernel increment = make_kernel(increment_source);
  cl_mem buffer = make_buffer(Ints(4));
  set_arguments(increment, buffer);
  using Sizes = std::vector<size_t>;
  const auto run = [&](const Sizes& offset, const Sizes& global, const Sizes& local) {
    return clEnqueueNDRangeKernel(queue, increment, global.size(), offset.data(), global.data(),
                                  local.data(), 0, nullptr, nullptr);
  };
  const auto most = ask<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  EXPECT_EQ(run({}, {1, 1, 1, 1}, {}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(run({}, {4}, {3}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(run({}, {4}, {0}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(run({}, {most, 2}, {most, 2}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_THAT(reports, ElementsAre("a work-group of kernel 'k' has at most " +
                                   std::to_string(most) + " work-items"));
  EXPECT_EQ(run({SIZE_MAX}, {4}, {}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(run({}, {SIZE_MAX, 2}, {}), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(run({}, {4, 0}, {}), CL_SUCCESS);
  EXPECT_EQ(run({1}, {2}, {2}), CL_SUCCESS);
  EXPECT_THAT(read(buffer), ElementsAre(0, 1, 1, 0));
}

TEST_P(Kernels, ARequiredGroupSizeIsTheDefaultAndTheOnlyOne) {
  cl_kernel kernel = make_kernel(R"(
    __attribute__((reqd_work_group_size(2, 1, 1)))
    kernel void k(global int* p) { p[get_global_id(0)] = get_group_id(0); })");
  cl_mem buffer = make_buffer(Ints(4));
  set_arguments(kernel, buffer);
  EXPECT_EQ(clEnqueueTask(queue, kernel, 0, nullptr, nullptr), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(kernel, 3), CL_INVALID_WORK_GROUP_SIZE);
  ok(launch(kernel, 4));
  EXPECT_THAT(read(buffer), ElementsAre(0, 0, 1, 1));
}

TEST_P(Kernels, PrintToStandardOutputByTheirEnd) {
  cl_kernel kernel = make_kernel(R"(kernel void k() { printf("%d\n", (int)get_global_id(0)); })");
  testing::internal::CaptureStdout();
  EXPECT_EQ(launch(kernel, 3), CL_SUCCESS);
  EXPECT_EQ(clFinish(queue), CL_SUCCESS);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "0\n1\n2\n");
}

TEST_P(Kernels, ManyThreadsShareAKernelAndAQueue) {
  cl_kernel increment = make_kernel(increment_source);
  cl_mem buffer = make_buffer(Ints(64));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 500; ++i) {
        set_arguments(increment, buffer);
        ok(launch(increment, 64));
        if (i % 50 == 0)
          ok(clFinish(queue));
      }
    });
  }
  threads.clear();
  EXPECT_THAT(read(buffer), testing::Each(2000));
}

} // namespace
} // namespace headrace::test
