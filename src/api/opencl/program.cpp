#include "api/opencl/program.h"

#include "api/opencl/arguments.h"

#include <algorithm>
#include <cstring>

namespace headrace::opencl {

Program::Attachment::Attachment(Program& program) : program_(program) {
  const std::scoped_lock lock(program_->mutex_);
  ++program_->attachments_;
}

Program::Attachment::~Attachment() {
  const std::scoped_lock lock(program_->mutex_);
  --program_->attachments_;
}

Program::Program(Context& context, DeviceList devices, Origin origin, std::string source,
                 std::vector<DeviceProgram> parts)
    : context_(context), devices_(std::move(devices)), origin_(origin), source_(std::move(source)) {
  parts.resize(devices_.size());
  state_ = std::make_shared<const std::vector<DeviceProgram>>(std::move(parts));
}

Program::State Program::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

BuildStatus Program::rebuild(const DeviceList& devices, const std::string& options, ModuleKind kind,
                             const Step& step) {
  std::vector<std::size_t> positions;
  for (const DeviceHandle* device : devices)
    positions.push_back(position_in(devices_, device->handle()));
  begin_build(positions, options);

  BuildStatus outcome = BuildStatus::success;
  for (std::size_t position : positions) {
    Build build;
    try {
      build = step(*devices_[position], (*state())[position]);
    } catch (const std::exception& error) {
      build = failed_build(BuildStatus::failure, error);
    }
    if (build.status != BuildStatus::success)
      outcome = build.status;
    end_build(position, kind, std::move(build));
  }
  return outcome;
}

void Program::build_loaded_executables() {
  std::call_once(loaded_, [this] {
    const auto is_unbuilt = [](const DeviceProgram& part) {
      return part.status == CL_BUILD_NONE && part.module && part.kind == ModuleKind::executable;
    };
    if (std::ranges::all_of(*state(), is_unbuilt))
      rebuild(devices_, "", ModuleKind::executable, build_binary);
  });
}

void Program::begin_build(const std::vector<std::size_t>& positions, const std::string& options) {
  const std::scoped_lock lock(mutex_);
  require(attachments_ == 0, CL_INVALID_OPERATION);
  std::vector<DeviceProgram> parts = *state_;
  for (std::size_t position : positions) {
    require(parts[position].status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION);
    parts[position].status = CL_BUILD_IN_PROGRESS;
    parts[position].options = options;
  }
  state_ = std::make_shared<const std::vector<DeviceProgram>>(std::move(parts));
}

void Program::end_build(std::size_t position, ModuleKind kind, Build build) {
  const std::scoped_lock lock(mutex_);
  std::vector<DeviceProgram> parts = *state_;
  DeviceProgram& part = parts[position];
  const bool succeeded = build.status == BuildStatus::success;
  part.status = succeeded ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  part.log = std::move(build.log);
  part.kernels = std::move(build.kernels);
  // A binary is all that its program has to try again from.
  if (succeeded || origin_ != Origin::binary) {
    part.kind = kind;
    part.module = std::move(build.module);
  }
  state_ = std::make_shared<const std::vector<DeviceProgram>>(std::move(parts));
}

Build failed_build(BuildStatus status, const std::exception& error) {
  return {.status = status, .log = std::string("error: ") + error.what() + "\n"};
}

const Module& first_executable(const std::vector<DeviceProgram>& parts) {
  const auto found = std::ranges::find_if(parts, &DeviceProgram::is_runnable);
  require(found != parts.end(), CL_INVALID_PROGRAM_EXECUTABLE);
  return *found->module;
}

namespace {

/// Returns the status that clCreateProgramWithBinary gives for this one binary.
cl_int load_binary(const unsigned char* bytes, std::size_t size, DeviceProgram& part) {
  if (!bytes || size == 0)
    return CL_INVALID_VALUE;
  std::optional binary = read_program_binary({reinterpret_cast<const char*>(bytes), size});
  if (!binary)
    return CL_INVALID_BINARY;
  part.kind = binary->kind;
  part.module = std::make_shared<const Module>(std::move(binary->module));
  return CL_SUCCESS;
}

} // namespace

extern "C" {

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* error) {
  return guard(error, [&] {
    Context& owner = Context::from(context);
    std::string source;
    for (std::size_t i = 0; const char* text : required_list(strings, count)) {
      require(text != nullptr, CL_INVALID_VALUE);
      const std::size_t length = lengths ? lengths[i++] : 0;
      // Many hosts count the null that ends their text, or the whole of a padded array.
      source.append(text, strnlen(text, length ? length : SIZE_MAX));
    }
    return Ref<Program>::make(owner, owner.devices(), Program::Origin::source, std::move(source),
                              std::vector<DeviceProgram>())
        .give();
  });
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* error) {
  return guard(error, [&] {
    Context& owner = Context::from(context);
    for (cl_device_id device : required_list(devices, count))
      position_in(owner.devices(), device);
    DeviceList chosen = distinct_devices({devices, count});
    require(chosen.size() == count, CL_INVALID_DEVICE);
    require(sizes && binaries, CL_INVALID_VALUE);

    std::vector<DeviceProgram> parts(count);
    cl_int outcome = CL_SUCCESS;
    for (std::size_t i = 0; i < count; ++i) {
      const cl_int status = load_binary(binaries[i], sizes[i], parts[i]);
      if (statuses)
        statuses[i] = status;
      if (outcome == CL_SUCCESS)
        outcome = status;
    }
    require(outcome == CL_SUCCESS, outcome);
    return Ref<Program>::make(owner, std::move(chosen), Program::Origin::binary, std::string(),
                              std::move(parts))
        .give();
  });
}

cl_int clRetainProgram(cl_program program) {
  return guard([&] { Program::from(program).retain(); });
}

cl_int clReleaseProgram(cl_program program) {
  return guard([&] { Program::from(program).release(); });
}

} // extern "C"
} // namespace headrace::opencl
