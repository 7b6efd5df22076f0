#include "api/opencl/device.h"
#include "api/opencl/info.h"
#include "api/opencl/platform.h"
#include "runtime/host_memory.h"
#include "runtime/print_buffer.h"

#include <algorithm>

namespace headrace::opencl {
namespace {

using Answers = std::map<cl_device_info, Info>;
using info::flag;
using info::text;
using info::value;

Answers identity(const DeviceHandle& device) {
  return {
      {CL_DEVICE_TYPE, value<cl_device_type>(device.type())},
      {CL_DEVICE_NAME, text(device.info().name)},
      {CL_DEVICE_VENDOR, text(vendor_name)},
      {CL_DEVICE_VENDOR_ID, value<cl_uint>(0)},
      {CL_DEVICE_PLATFORM, value<cl_platform_id>(Platform::instance().handle())},
      {CL_DEVICE_PROFILE, text("FULL_PROFILE")},
      {CL_DEVICE_VERSION, text(opencl_version_text)},
      {CL_DEVICE_NUMERIC_VERSION, value<cl_version>(opencl_version)},
      {CL_DRIVER_VERSION, text(HEADRACE_VERSION)},
      // The specification's form for an implementation that has passed none.
      {CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, text("v0000-01-01-00")},
      {CL_DEVICE_AVAILABLE, flag(true)},
      {CL_DEVICE_REFERENCE_COUNT, value<cl_uint>(1)},
  };
}

Answers execution(const DeviceHandle& device) {
  const DeviceInfo& facts = device.info();
  return {
      {CL_DEVICE_MAX_COMPUTE_UNITS, value<cl_uint>(facts.compute_units)},
      {CL_DEVICE_MAX_CLOCK_FREQUENCY, value<cl_uint>(facts.clock_mhz)},
      {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, value<cl_uint>(3)},
      {CL_DEVICE_MAX_WORK_ITEM_SIZES, value<Size3>(facts.max_group_shape)},
      {CL_DEVICE_MAX_WORK_GROUP_SIZE, value<size_t>(facts.max_group_size)},
      {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
       value<size_t>(std::max<size_t>(facts.vector_bytes / sizeof(cl_float), 1))},
      {CL_DEVICE_MAX_PARAMETER_SIZE, value<size_t>(4096)},
      {CL_DEVICE_EXECUTION_CAPABILITIES, value<cl_device_exec_capabilities>(CL_EXEC_KERNEL)},
      {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, value<cl_bitfield>(host_queue_properties)},
      {CL_DEVICE_PROFILING_TIMER_RESOLUTION, value<size_t>(1)},
      {CL_DEVICE_PRINTF_BUFFER_SIZE, value<size_t>(print_buffer_bytes)},
      {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, flag(true)},
  };
}

Answers memory(const DeviceHandle& device) {
  const DeviceInfo& facts = device.info();
  const bool has_globals = device.has("__opencl_c_program_scope_global_variables");
  const size_t variable_bytes = has_globals ? 1 << 20 : 0;
  return {
      {CL_DEVICE_ADDRESS_BITS, value<cl_uint>(64)},
      {CL_DEVICE_ENDIAN_LITTLE, flag(true)},
      {CL_DEVICE_ERROR_CORRECTION_SUPPORT, flag(false)},
      {CL_DEVICE_HOST_UNIFIED_MEMORY, flag(facts.shares_host_memory)},
      {CL_DEVICE_GLOBAL_MEM_SIZE, value<cl_ulong>(facts.global_bytes)},
      {CL_DEVICE_MAX_MEM_ALLOC_SIZE, value<cl_ulong>(device.max_buffer_bytes())},
      {CL_DEVICE_MEM_BASE_ADDR_ALIGN, value<cl_uint>(buffer_alignment * 8)},
      {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, value<cl_uint>(buffer_alignment)},
      {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE,
       value<cl_device_mem_cache_type>(facts.cache_bytes ? CL_READ_WRITE_CACHE : CL_NONE)},
      {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, value<cl_ulong>(facts.cache_bytes)},
      {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, value<cl_uint>(facts.cache_line_bytes)},
      {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
       value<cl_ulong>(std::min<cl_ulong>(device.max_buffer_bytes(), 16 << 20))},
      {CL_DEVICE_MAX_CONSTANT_ARGS, value<cl_uint>(64)},
      {CL_DEVICE_LOCAL_MEM_TYPE,
       value<cl_device_local_mem_type>(facts.type == DeviceType::cpu ? CL_GLOBAL : CL_LOCAL)},
      {CL_DEVICE_LOCAL_MEM_SIZE, value<cl_ulong>(facts.local_bytes)},
      {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, value<size_t>(variable_bytes)},
      {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, value<size_t>(variable_bytes)},
      // 0 stands for the type's own alignment.
      {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, value<cl_uint>(0)},
      {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, value<cl_uint>(0)},
      {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, value<cl_uint>(0)},
  };
}

cl_device_atomic_capabilities atomic_capabilities(const DeviceHandle& device) {
  constexpr std::pair<std::string_view, cl_device_atomic_capabilities> optional[] = {
      {"__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
      {"__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
      {"__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE},
      {"__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES},
  };
  cl_device_atomic_capabilities bits =
      CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  for (const auto& [feature, bit] : optional)
    if (device.has(feature))
      bits |= bit;
  return bits;
}

Answers language(const DeviceHandle& device) {
  const Dialect& dialect = device.info().dialect;
  Info versions;
  for (cl_version version : {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(1, 1, 0),
                             CL_MAKE_VERSION(1, 2, 0), CL_MAKE_VERSION(3, 0, 0)})
    versions += info::versioned({"OpenCL C"}, version);
  const cl_device_atomic_capabilities atomics = atomic_capabilities(device);
  return {
      {CL_DEVICE_COMPILER_AVAILABLE, flag(true)},
      {CL_DEVICE_LINKER_AVAILABLE, flag(true)},
      // This older query names the newest version with no optional features.
      {CL_DEVICE_OPENCL_C_VERSION, text("OpenCL C 1.2 Headrace")},
      {CL_DEVICE_OPENCL_C_ALL_VERSIONS, versions},
      {CL_DEVICE_OPENCL_C_FEATURES, info::versioned(dialect.features, opencl_version)},
      {CL_DEVICE_EXTENSIONS, info::joined(dialect.extensions, ' ')},
      {CL_DEVICE_EXTENSIONS_WITH_VERSION,
       info::versioned(dialect.extensions, CL_MAKE_VERSION(1, 0, 0))},
      {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, value<cl_bitfield>(atomics)},
      {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
       value<cl_bitfield>(atomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL)},
      {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
       flag(device.has("__opencl_c_generic_address_space"))},
      {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
       flag(device.has("__opencl_c_work_group_collective_functions"))},
  };
}

Answers arithmetic(const DeviceHandle& device) {
  const bool has_half = device.has("cl_khr_fp16");
  const bool has_double = device.has("cl_khr_fp64");
  constexpr cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                       CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  const cl_device_fp_config fused = device.info().has_fma ? CL_FP_FMA : 0;
  Answers answers{
      {CL_DEVICE_SINGLE_FP_CONFIG,
       value<cl_device_fp_config>(ieee | fused | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)},
      {CL_DEVICE_DOUBLE_FP_CONFIG, value<cl_device_fp_config>(has_double ? ieee | CL_FP_FMA : 0)},
      {CL_DEVICE_HALF_FP_CONFIG, value<cl_device_fp_config>(has_half ? ieee : 0)},
  };

  struct Element {
    cl_device_info preferred;
    cl_device_info native;
    unsigned bytes;
    bool supported = true;
  };
  const Element elements[] = {
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, 1},
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, 2},
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, 4},
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, 8},
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 2, has_half},
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 4},
      {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 8,
       has_double},
  };
  for (const Element& element : elements) {
    const unsigned native = std::clamp(device.info().vector_bytes / element.bytes, 1U, 16U);
    // The compiler makes its vectors out of work-items, so scalar source is best.
    answers[element.preferred] = value<cl_uint>(element.supported ? 1 : 0);
    answers[element.native] = value<cl_uint>(element.supported ? native : 0);
  }
  return answers;
}

/// What the specification has a device say about the optional features that it lacks.
Answers absent_features(const DeviceHandle& /*device*/) {
  Answers answers;
  const auto answer_all = [&](std::initializer_list<cl_device_info> names, const Info& answer) {
    for (cl_device_info name : names)
      answers[name] = answer;
  };
  answer_all({CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_PIPE_SUPPORT,
              CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
              CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS},
             flag(false));
  answer_all({CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
              CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, CL_DEVICE_MAX_SAMPLERS,
              CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT,
              CL_DEVICE_MAX_PIPE_ARGS, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
              CL_DEVICE_PIPE_MAX_PACKET_SIZE, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
              CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, CL_DEVICE_MAX_ON_DEVICE_QUEUES,
              CL_DEVICE_MAX_ON_DEVICE_EVENTS, CL_DEVICE_MAX_NUM_SUB_GROUPS,
              CL_DEVICE_PARTITION_MAX_SUB_DEVICES},
             value<cl_uint>(0));
  answer_all({CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
              CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
              CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
              CL_DEVICE_IMAGE_MAX_ARRAY_SIZE},
             value<size_t>(0));
  answer_all({CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
              CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, CL_DEVICE_PARTITION_AFFINITY_DOMAIN},
             value<cl_bitfield>(0));
  answer_all({CL_DEVICE_IL_VERSION, CL_DEVICE_BUILT_IN_KERNELS}, text(""));
  answer_all({CL_DEVICE_ILS_WITH_VERSION, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION,
              CL_DEVICE_PARTITION_TYPE},
             Info());
  answers[CL_DEVICE_PARTITION_PROPERTIES] = value<cl_device_partition_property>(0);
  answers[CL_DEVICE_PARENT_DEVICE] = value<cl_device_id>(nullptr);
  return answers;
}

} // namespace

const Info& DeviceHandle::answer(cl_device_info name) {
  std::call_once(described_, [this] {
    for (auto* topic : {identity, execution, memory, language, arithmetic, absent_features})
      answers_.merge(topic(*this));
  });
  const auto found = answers_.find(name);
  require(found != answers_.end(), CL_INVALID_VALUE);
  return found->second;
}

extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity,
                                  void* bytes, size_t* size) {
  return guard([&] { reply(DeviceHandle::from(device).answer(name), capacity, bytes, size); });
}

} // namespace headrace::opencl
