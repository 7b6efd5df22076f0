#include "api/fixture.h"

#include <cstdlib>
#include <stdexcept>

namespace headrace::test {

void ok(cl_int code) {
  if (code != CL_SUCCESS)
    throw std::runtime_error("an OpenCL call returned " + std::to_string(code));
}

cl_platform_id load_platform(const std::string& name) {
  setenv("OCL_ICD_VENDORS", (HEADRACE_BUILD "/" + name + ".icd").c_str(), 1);
  cl_platform_id platform = nullptr;
  ok(clGetPlatformIDs(1, &platform, nullptr));
  return platform;
}

OnDevice::OnDevice() : devices(device_names.size()) {
  ok(clGetDeviceIDs(load_platform(), CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr));
  device = devices[GetParam()];
  if (!device)
    return;
  const auto report = [](const char* message, const void*, size_t, void* self) {
    static_cast<OnDevice*>(self)->reports.emplace_back(message);
  };
  // The CPU is alone in its context, as it is for most hosts, so that its buffers never move.
  devices.resize(1);
  if (GetParam() != 0)
    devices.push_back(device);
  context = make(clCreateContext, clReleaseContext, nullptr, devices.size(), devices.data(),
                 +report, this);
  queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
}

void OnDevice::SetUp() {
  if (!device)
    GTEST_SKIP() << "this machine has no " << device_names[GetParam()];
}

OnDevice::~OnDevice() {
  for (cl_event event : events_)
    if (event)
      EXPECT_EQ(clReleaseEvent(event), CL_SUCCESS);
  // Oldest first, so that each object outlives the host's reference to what it was made from.
  for (const auto& release : releases_)
    EXPECT_EQ(release(), CL_SUCCESS);
}

cl_command_queue OnDevice::make_queue(cl_command_queue_properties flags, cl_device_id on) {
  return make(clCreateCommandQueue, clReleaseCommandQueue, context, on ? on : device, flags);
}

cl_mem OnDevice::make_buffer(Ints content, cl_mem_flags flags) {
  return make(clCreateBuffer, clReleaseMemObject, context, flags | CL_MEM_COPY_HOST_PTR,
              content.size() * sizeof(cl_int), content.data());
}

cl_mem OnDevice::make_sub_buffer(cl_mem whole, cl_buffer_region region, cl_mem_flags flags) {
  return make(clCreateSubBuffer, clReleaseMemObject, whole, flags, CL_BUFFER_CREATE_TYPE_REGION,
              &region);
}

cl_event OnDevice::make_gate() {
  return make(clCreateUserEvent, clReleaseEvent, context);
}

cl_program OnDevice::make_program(const std::string& source) {
  const char* text = source.c_str();
  return make(clCreateProgramWithSource, clReleaseProgram, context, 1, &text, nullptr);
}

cl_kernel OnDevice::make_kernel(const std::string& source, const char* options) {
  cl_program program = make_program(source);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr), CL_SUCCESS)
      << log_of(program);
  return kernel_of(program);
}

cl_kernel OnDevice::kernel_of(cl_program program) {
  return make(clCreateKernel, clReleaseKernel, program, "k");
}

cl_event* OnDevice::new_event() {
  return &events_.emplace_back();
}

cl_int OnDevice::launch(cl_kernel kernel, size_t items, cl_event* event) {
  return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, event);
}

Ints OnDevice::read(cl_mem buffer) {
  const auto size = ask<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
  Ints content(size / sizeof(cl_int));
  ok(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, content.data(), 0, nullptr, nullptr));
  return content;
}

std::string OnDevice::log_of(cl_program program) {
  return ask_text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

cl_int OnDevice::status_of(cl_event event) {
  return ask<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

} // namespace headrace::test
