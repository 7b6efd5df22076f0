#include "api/opencl/command_queue.h"
#include "api/opencl/kernel.h"
#include "api/opencl/memory.h"

#include <tuple>

namespace headrace::opencl {
namespace {

void check_handle(const void* /*no object can be of its type*/) {}
void check_handle(cl_device_id handle) {
  DeviceHandle::from(handle);
}
void check_handle(cl_context handle) {
  Context::from(handle);
}
void check_handle(cl_command_queue handle) {
  CommandQueue::from(handle);
}
void check_handle(cl_mem handle) {
  Memory::from(handle);
}
void check_handle(cl_program handle) {
  Program::from(handle);
}
void check_handle(cl_kernel handle) {
  Kernel::from(handle);
}

/// An entry point of a feature that no device has. It takes the type of the slot that it is put in.
template <cl_int code, class Result, class First, class... Rest>
Result refuse(First handle, [[maybe_unused]] Rest... rest) {
  const cl_int error = guard([&] {
    check_handle(handle);
    fail(code);
  });
  if constexpr (std::is_same_v<Result, cl_int>) {
    return error;
  } else {
    if constexpr ((std::is_same_v<Rest, cl_int*> || ...))
      if (cl_int* reported = std::get<cl_int*>(std::tuple(rest...)))
        *reported = error;
    return Result();
  }
}

cl_int list_no_image_formats(cl_context context, cl_mem_flags /*flags*/,
                             cl_mem_object_type /*type*/, cl_uint capacity,
                             cl_image_format* formats, cl_uint* count) {
  return guard([&] {
    Context::from(context);
    require(formats == nullptr || capacity != 0, CL_INVALID_VALUE);
    if (count)
      *count = 0;
  });
}

/// The loader calls through a slot without looking, so each needs the answer that the
/// specification gives for a device without the feature.
constexpr void add_absent_features(cl_icd_dispatch& table) {
  // Images and samplers.
  table.clGetSupportedImageFormats = list_no_image_formats;
  table.clCreateImage = refuse<CL_INVALID_OPERATION>;
  table.clCreateImage2D = refuse<CL_INVALID_OPERATION>;
  table.clCreateImage3D = refuse<CL_INVALID_OPERATION>;
  table.clCreateImageWithProperties = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueReadImage = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueWriteImage = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueCopyImage = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueFillImage = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueMapImage = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueCopyImageToBuffer = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueCopyBufferToImage = refuse<CL_INVALID_OPERATION>;
  table.clCreateSampler = refuse<CL_INVALID_OPERATION>;
  table.clCreateSamplerWithProperties = refuse<CL_INVALID_OPERATION>;
  table.clGetImageInfo = refuse<CL_INVALID_MEM_OBJECT>;
  table.clRetainSampler = refuse<CL_INVALID_SAMPLER>;
  table.clReleaseSampler = refuse<CL_INVALID_SAMPLER>;
  table.clGetSamplerInfo = refuse<CL_INVALID_SAMPLER>;

  // Shared virtual memory.
  table.clSVMAlloc = refuse<CL_INVALID_OPERATION>;
  table.clSVMFree = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueSVMFree = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueSVMMemcpy = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueSVMMemFill = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueSVMMap = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueSVMUnmap = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueSVMMigrateMem = refuse<CL_INVALID_OPERATION>;
  table.clSetKernelArgSVMPointer = refuse<CL_INVALID_OPERATION>;
  table.clSetKernelExecInfo = refuse<CL_INVALID_OPERATION>;

  // Pipes as memory objects, and queues on the device.
  table.clCreatePipe = refuse<CL_INVALID_OPERATION>;
  table.clSetDefaultDeviceCommandQueue = refuse<CL_INVALID_OPERATION>;
  table.clGetPipeInfo = refuse<CL_INVALID_MEM_OBJECT>;

  // Programs and kernels that are not OpenCL C.
  table.clCreateProgramWithIL = refuse<CL_INVALID_OPERATION>;
  table.clSetProgramSpecializationConstant = refuse<CL_INVALID_OPERATION>;
  table.clSetProgramReleaseCallback = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueNativeKernel = refuse<CL_INVALID_OPERATION>;
  table.clCreateProgramWithBuiltInKernels = refuse<CL_INVALID_VALUE>;

  // Sub-groups, sub-devices and synchronised timers.
  table.clGetKernelSubGroupInfo = refuse<CL_INVALID_OPERATION>;
  table.clGetKernelSubGroupInfoKHR = refuse<CL_INVALID_OPERATION>;
  table.clGetDeviceAndHostTimer = refuse<CL_INVALID_OPERATION>;
  table.clGetHostTimer = refuse<CL_INVALID_OPERATION>;
  table.clCreateSubDevices = refuse<CL_INVALID_VALUE>;
  table.clCreateSubDevicesEXT = refuse<CL_INVALID_VALUE>;

  // OpenGL and EGL, with which no context can have been made. Direct3D's slots exist only on
  // Windows.
  table.clCreateFromGLBuffer = refuse<CL_INVALID_CONTEXT>;
  table.clCreateFromGLTexture = refuse<CL_INVALID_CONTEXT>;
  table.clCreateFromGLTexture2D = refuse<CL_INVALID_CONTEXT>;
  table.clCreateFromGLTexture3D = refuse<CL_INVALID_CONTEXT>;
  table.clCreateFromGLRenderbuffer = refuse<CL_INVALID_CONTEXT>;
  table.clCreateEventFromGLsyncKHR = refuse<CL_INVALID_CONTEXT>;
  table.clEnqueueAcquireGLObjects = refuse<CL_INVALID_CONTEXT>;
  table.clEnqueueReleaseGLObjects = refuse<CL_INVALID_CONTEXT>;
  table.clGetGLObjectInfo = refuse<CL_INVALID_GL_OBJECT>;
  table.clGetGLTextureInfo = refuse<CL_INVALID_GL_OBJECT>;
  table.clGetGLContextInfoKHR = refuse<CL_INVALID_OPERATION>;
  table.clCreateFromEGLImageKHR = refuse<CL_INVALID_OPERATION>;
  table.clCreateEventFromEGLSyncKHR = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueAcquireEGLObjectsKHR = refuse<CL_INVALID_OPERATION>;
  table.clEnqueueReleaseEGLObjectsKHR = refuse<CL_INVALID_OPERATION>;
}

constexpr cl_icd_dispatch make_dispatch_table() {
  cl_icd_dispatch table{};
  table.clGetPlatformIDs = clGetPlatformIDs;
  table.clGetPlatformInfo = clGetPlatformInfo;
  table.clGetDeviceIDs = clGetDeviceIDs;
  table.clGetDeviceInfo = clGetDeviceInfo;
  table.clCreateContext = clCreateContext;
  table.clCreateContextFromType = clCreateContextFromType;
  table.clRetainContext = clRetainContext;
  table.clReleaseContext = clReleaseContext;
  table.clGetContextInfo = clGetContextInfo;
  table.clCreateCommandQueue = clCreateCommandQueue;
  table.clRetainCommandQueue = clRetainCommandQueue;
  table.clReleaseCommandQueue = clReleaseCommandQueue;
  table.clGetCommandQueueInfo = clGetCommandQueueInfo;
  table.clSetCommandQueueProperty = clSetCommandQueueProperty;
  table.clCreateBuffer = clCreateBuffer;
  table.clRetainMemObject = clRetainMemObject;
  table.clReleaseMemObject = clReleaseMemObject;
  table.clGetMemObjectInfo = clGetMemObjectInfo;
  table.clCreateProgramWithSource = clCreateProgramWithSource;
  table.clCreateProgramWithBinary = clCreateProgramWithBinary;
  table.clRetainProgram = clRetainProgram;
  table.clReleaseProgram = clReleaseProgram;
  table.clBuildProgram = clBuildProgram;
  table.clUnloadCompiler = clUnloadCompiler;
  table.clGetProgramInfo = clGetProgramInfo;
  table.clGetProgramBuildInfo = clGetProgramBuildInfo;
  table.clCreateKernel = clCreateKernel;
  table.clCreateKernelsInProgram = clCreateKernelsInProgram;
  table.clRetainKernel = clRetainKernel;
  table.clReleaseKernel = clReleaseKernel;
  table.clSetKernelArg = clSetKernelArg;
  table.clGetKernelInfo = clGetKernelInfo;
  table.clGetKernelWorkGroupInfo = clGetKernelWorkGroupInfo;
  table.clWaitForEvents = clWaitForEvents;
  table.clGetEventInfo = clGetEventInfo;
  table.clRetainEvent = clRetainEvent;
  table.clReleaseEvent = clReleaseEvent;
  table.clGetEventProfilingInfo = clGetEventProfilingInfo;
  table.clFlush = clFlush;
  table.clFinish = clFinish;
  table.clEnqueueReadBuffer = clEnqueueReadBuffer;
  table.clEnqueueWriteBuffer = clEnqueueWriteBuffer;
  table.clEnqueueCopyBuffer = clEnqueueCopyBuffer;
  table.clEnqueueMapBuffer = clEnqueueMapBuffer;
  table.clEnqueueUnmapMemObject = clEnqueueUnmapMemObject;
  table.clEnqueueNDRangeKernel = clEnqueueNDRangeKernel;
  table.clEnqueueTask = clEnqueueTask;
  table.clEnqueueMarker = clEnqueueMarker;
  table.clEnqueueWaitForEvents = clEnqueueWaitForEvents;
  table.clEnqueueBarrier = clEnqueueBarrier;
  table.clGetExtensionFunctionAddress = clGetExtensionFunctionAddress;
  table.clSetEventCallback = clSetEventCallback;
  table.clCreateSubBuffer = clCreateSubBuffer;
  table.clSetMemObjectDestructorCallback = clSetMemObjectDestructorCallback;
  table.clCreateUserEvent = clCreateUserEvent;
  table.clSetUserEventStatus = clSetUserEventStatus;
  table.clEnqueueReadBufferRect = clEnqueueReadBufferRect;
  table.clEnqueueWriteBufferRect = clEnqueueWriteBufferRect;
  table.clEnqueueCopyBufferRect = clEnqueueCopyBufferRect;
  table.clRetainDevice = clRetainDevice;
  table.clReleaseDevice = clReleaseDevice;
  table.clCompileProgram = clCompileProgram;
  table.clLinkProgram = clLinkProgram;
  table.clUnloadPlatformCompiler = clUnloadPlatformCompiler;
  table.clGetKernelArgInfo = clGetKernelArgInfo;
  table.clEnqueueFillBuffer = clEnqueueFillBuffer;
  table.clEnqueueMigrateMemObjects = clEnqueueMigrateMemObjects;
  table.clEnqueueMarkerWithWaitList = clEnqueueMarkerWithWaitList;
  table.clEnqueueBarrierWithWaitList = clEnqueueBarrierWithWaitList;
  table.clGetExtensionFunctionAddressForPlatform = clGetExtensionFunctionAddressForPlatform;
  table.clCreateCommandQueueWithProperties = clCreateCommandQueueWithProperties;
  table.clCloneKernel = clCloneKernel;
  table.clCreateBufferWithProperties = clCreateBufferWithProperties;
  table.clSetContextDestructorCallback = clSetContextDestructorCallback;
  table.clRetainDeviceEXT = clRetainDevice;
  table.clReleaseDeviceEXT = clReleaseDevice;
  add_absent_features(table);
  return table;
}

} // namespace

constinit const cl_icd_dispatch dispatch_table = make_dispatch_table();

} // namespace headrace::opencl
