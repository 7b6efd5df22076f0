#include "api/fixture.h"
#include "support/files.h"
#include "support/scratch_folder.h"

#include <cstdlib>
#include <dlfcn.h>
#include <sys/wait.h>

// How the library behaves in someone else's process.

namespace headrace::test {
namespace {

/// Settings are read once, and the loader picks its library once, so these tests each need a new
/// process. That runs the test from its start again, up to and including `body`.
void in_new_process(const std::function<void()>& body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    body();
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

bool is_llvm_loaded() {
  return read_file("/proc/self/maps").find("libLLVM") != std::string::npos;
}

cl_context open_context(cl_device_type types) {
  load_platform("headrace");
  cl_int code = CL_SUCCESS;
  cl_context context = clCreateContextFromType(nullptr, types, nullptr, nullptr, &code);
  ok(code);
  return context;
}

void build_increment() {
  const char* source = increment_source;
  cl_program program =
      clCreateProgramWithSource(open_context(CL_DEVICE_TYPE_CPU), 1, &source, nullptr, nullptr);
  ok(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
}

TEST(Process, TheLibraryExportsOnlyWhatALoaderNeeds) {
  void* library = dlopen(HEADRACE_BUILD "/lib/libheadrace.so", RTLD_NOW);
  ASSERT_NE(library, nullptr);
  EXPECT_NE(dlsym(library, "clIcdGetPlatformIDsKHR"), nullptr);
  EXPECT_EQ(dlsym(library, "clCreateBuffer"), nullptr);
}

TEST(Process, ListingDevicesLoadsNoLlvmAndStartsNoThread) {
  in_new_process([] {
    // NVIDIA's driver does start one.
    setenv("HEADRACE_DEVICES", "cpu", 1);
    open_context(CL_DEVICE_TYPE_ALL);
    EXPECT_FALSE(is_llvm_loaded());
    EXPECT_THAT(read_file("/proc/self/status"), HasSubstr("Threads:\t1\n"));
  });
}

TEST(Process, ACachedBuildLoadsNoLlvm) {
  in_new_process([] {
    const ScratchFolder cache;
    setenv("HEADRACE_CACHE_DIR", (cache / "cache").c_str(), 1);
    if (fork() == 0) {
      build_increment();
      _exit(0);
    }
    wait(nullptr);
    build_increment();
    EXPECT_FALSE(is_llvm_loaded());
  });
}

TEST(Process, ABadSettingLeavesNoDevicesAndSaysWhy) {
  in_new_process([] {
    setenv("HEADRACE_THREADS", "many", 1);
    cl_platform_id platform = load_platform("headrace");
    cl_uint count = 0;
    EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count),
              CL_DEVICE_NOT_FOUND);
    EXPECT_THAT(ask_text(clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
                HasSubstr("(no devices: HEADRACE_THREADS"));
  });
}

TEST(Process, AnyDeviceTypeGivesTheCpuToAProgramThatWantsAGpu) {
  in_new_process([] {
    setenv("HEADRACE_DEVICES", "cpu", 1);
    setenv("HEADRACE_ANY_DEVICE_TYPE", "1", 1);
    cl_context context = open_context(CL_DEVICE_TYPE_GPU);
    cl_device_id device = nullptr;
    ok(clGetDeviceIDs(load_platform(), CL_DEVICE_TYPE_GPU, 1, &device, nullptr));
    EXPECT_EQ(ask<cl_device_id>(clGetContextInfo, context, CL_CONTEXT_DEVICES), device);
  });
}

FOR_EACH_DEVICE(Processes, OnDevice);

TEST_P(Processes, AForkedChildGoesOnWithItsParentsObjects) {
  if (device_names[GetParam()].ends_with("gpu"))
    GTEST_SKIP() << "NVIDIA's driver does not work after a fork";
  constexpr size_t items = 1 << 20;
  cl_kernel increment = make_kernel(increment_source);
  cl_mem buffer = make_buffer(Ints(items));
  set_arguments(increment, buffer);
  const auto launch_and_poll = [&] {
    cl_event* done = new_event();
    ok(launch(increment, items, done));
    while (status_of(*done) > CL_COMPLETE)
      sched_yield();
  };
  launch_and_poll();
  const pid_t child = fork();
  if (child == 0) {
    launch_and_poll();
    _exit(read(buffer) == Ints(items, 2) ? 0 : 1);
  }
  int outcome = -1;
  waitpid(child, &outcome, 0);
  EXPECT_EQ(outcome, 0);
  EXPECT_TRUE(read(buffer) == Ints(items, 1));
}

TEST_P(Processes, TheHostMayExitWithWorkInFlight) {
  in_new_process([&] {
    constexpr size_t items = 1 << 22;
    cl_kernel increment = make_kernel(increment_source);
    static Ints destroyed_at_exit(items);
    set_arguments(increment, make(clCreateBuffer, clReleaseMemObject, context, CL_MEM_USE_HOST_PTR,
                                  items * sizeof(cl_int), destroyed_at_exit.data()));
    for (int i = 0; i < 100'000; ++i)
      ok(launch(increment, items));
  });
}

/// What only a GPU refuses.
class OnGpu : public OnDevice {};
INSTANTIATE_TEST_SUITE_P(Api, OnGpu, testing::Values(device_names.size() - 1),
                         [](const auto& test) { return device_names[test.param]; });

TEST_P(OnGpu, AFaultingKernelFailsItsEventAndSaysSo) {
  in_new_process([&] {
    cl_kernel stray = make_kernel("kernel void k(global int* p) { p[1L << 40] = 1; }");
    set_arguments(stray, make_buffer({0}));
    cl_event* done = new_event();
    ok(launch(stray, 1, done));
    EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(status_of(*done), CL_OUT_OF_RESOURCES);
    EXPECT_THAT(reports, testing::Contains(HasSubstr("a kernel faulted on the GPU: an illegal")));
  });
}

TEST_P(OnGpu, TooDeepAGroupIsRefused) {
  const size_t deep[] = {1, 1, 128};
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, make_kernel("kernel void k() {}"), 3, nullptr, deep, deep,
                                   0, nullptr, nullptr),
            CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_THAT(reports, ElementsAre("a work-group has at most 64 work-items in dimension 2"));
}

TEST_P(OnGpu, RunningOutOfMemoryIsRefusedAndHarmless) {
  cl_kernel increment = make_kernel(increment_source);
  cl_mem small = make_buffer({1});
  const auto size = ask<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE) / 16;
  cl_int code = CL_SUCCESS;
  for (int i = 0; i <= 16 && code == CL_SUCCESS; ++i) {
    set_arguments(increment, make(clCreateBuffer, clReleaseMemObject, context, 0, size, nullptr));
    code = launch(increment, 1);
  }
  EXPECT_EQ(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  EXPECT_THAT(reports, ElementsAre(HasSubstr("the GPU has too little free memory to allocate")));
  set_arguments(increment, small);
  ok(launch(increment, 1));
  EXPECT_THAT(read(small), ElementsAre(2));
}

} // namespace
} // namespace headrace::test
