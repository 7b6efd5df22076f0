#include "api/fixture.h"

#include <array>
#include <cstring>

namespace headrace::test {
namespace {

FOR_EACH_DEVICE(Platforms, OnDevice);

TEST(Platform, SaysWhatItIs) {
  cl_platform_id platform = load_platform();
  EXPECT_EQ(ask_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "Headrace");
  EXPECT_THAT(ask_text(clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
              testing::StartsWith("OpenCL 3.0 "));
  char too_short[3];
  EXPECT_EQ(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof too_short, too_short, nullptr),
            CL_INVALID_VALUE);
}

TEST(Platform, ListsDevicesByType) {
  cl_platform_id platform = load_platform();
  cl_uint count = 9;
  const auto list = [&](cl_device_type types) {
    return clGetDeviceIDs(platform, types, 0, nullptr, &count);
  };
  for (const cl_device_type type : {CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_CPU}) {
    ok(list(type));
    EXPECT_EQ(count, 1);
  }
  EXPECT_EQ(list(CL_DEVICE_TYPE_CUSTOM), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0);
  EXPECT_EQ(list(0), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST(Platform, FillsEveryDispatchSlotButThoseOfWindows) {
  const auto* table = *reinterpret_cast<const cl_icd_dispatch**>(load_platform());
  std::array<void*, sizeof *table / sizeof(void*)> slots{};
  std::memcpy(static_cast<void*>(slots.data()), table, sizeof *table);
  constexpr int direct3d_slots = 16;
  EXPECT_EQ(std::ranges::count(slots, nullptr), direct3d_slots);
}

TEST_P(Platforms, ADeviceAnswersEveryQueryOfOpenCl3) {
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
       ++name) {
    const bool is_assigned = name != 0x105F && (name < 0x106A || name > 0x106E);
    size_t size = 0;
    EXPECT_EQ(clGetDeviceInfo(device, name, 0, nullptr, &size),
              is_assigned ? CL_SUCCESS : CL_INVALID_VALUE)
        << std::hex << name;
  }
  EXPECT_THAT(ask_text(clGetDeviceInfo, device, CL_DEVICE_NAME), testing::StartsWith("Headrace"));
}

TEST_P(Platforms, AHandleOfAnotherTypeIsRefused) {
  EXPECT_EQ(clRetainMemObject(reinterpret_cast<cl_mem>(queue)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clFinish(reinterpret_cast<cl_command_queue>(context)), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clRetainDevice(reinterpret_cast<cl_device_id>(context)), CL_INVALID_DEVICE);
}

TEST_P(Platforms, AbsentFeaturesGiveTheirSpecifiedAnswers) {
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  EXPECT_EQ(refusal(clCreateImage2D, context, 0, &format, 4, 4, 0, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(refusal(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST),
            CL_INVALID_OPERATION);
  EXPECT_EQ(refusal(clCreatePipe, context, 0, 4, 4, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(refusal(clCreateProgramWithIL, context, "il", 2), CL_INVALID_OPERATION);
  EXPECT_EQ(refusal(clCreateProgramWithIL, reinterpret_cast<cl_context>(queue), "il", 2),
            CL_INVALID_CONTEXT);
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_READ_WRITE, 4, 0), nullptr);
  cl_uint formats = 1;
  ok(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 0, nullptr, &formats));
  EXPECT_EQ(formats, 0);
}

TEST_P(Platforms, AContextChecksAndKeepsItsProperties) {
  const auto platform = reinterpret_cast<cl_context_properties>(load_platform());
  const cl_context_properties good[] = {CL_CONTEXT_PLATFORM, platform, 0};
  const cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM,
                                         platform, 0};
  const cl_device_id repeated[] = {device, device};
  cl_context made = make(clCreateContext, clReleaseContext, good, 2, repeated, nullptr, nullptr);
  EXPECT_THAT(ask_list<cl_context_properties>(clGetContextInfo, made, CL_CONTEXT_PROPERTIES),
              testing::ElementsAreArray(good));
  EXPECT_EQ(ask<cl_device_id>(clGetContextInfo, made, CL_CONTEXT_DEVICES), device);
  EXPECT_EQ(refusal(clCreateContext, twice, 1, &device, nullptr, nullptr), CL_INVALID_PROPERTY);
  EXPECT_EQ(refusal(clCreateContext, good, 1, &device, nullptr, this), CL_INVALID_VALUE);
}

TEST_P(Platforms, AContextEndsAfterItsBuffers) {
  std::string order;
  cl_context mine = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_mem buffer = clCreateBuffer(mine, 0, 4, nullptr, nullptr);
  ok(clSetContextDestructorCallback(
      mine, [](cl_context, void* seen) { *static_cast<std::string*>(seen) += "context"; }, &order));
  ok(clSetMemObjectDestructorCallback(
      buffer, [](cl_mem, void* seen) { *static_cast<std::string*>(seen) += "buffer "; }, &order));
  ok(clReleaseContext(mine));
  EXPECT_EQ(order, "");
  ok(clReleaseMemObject(buffer));
  EXPECT_EQ(order, "buffer context");
}

TEST_P(Platforms, AQueueChecksItsProperties) {
  const auto refuse = [&](std::vector<cl_queue_properties> list) {
    list.push_back(0);
    return refusal(clCreateCommandQueueWithProperties, context, device, list.data());
  };
  EXPECT_EQ(refuse({CL_QUEUE_PROPERTIES, 1 << 20}), CL_INVALID_VALUE);
  EXPECT_EQ(refuse({CL_QUEUE_SIZE, 16}), CL_INVALID_VALUE);
  EXPECT_EQ(
      refuse({CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}),
      CL_INVALID_QUEUE_PROPERTIES);
  EXPECT_EQ(refusal(clCreateCommandQueue, context, nullptr, 0), CL_INVALID_DEVICE);

  cl_command_queue_properties before = 0;
  ok(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_FALSE, &before));
  EXPECT_EQ(before, CL_QUEUE_PROFILING_ENABLE);
  EXPECT_EQ(ask<cl_bitfield>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES), 0);
}

} // namespace
} // namespace headrace::test
