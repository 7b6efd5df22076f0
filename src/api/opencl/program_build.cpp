#include "api/opencl/arguments.h"
#include "api/opencl/platform.h"
#include "api/opencl/program.h"
#include "runtime/options.h"
#include "support/error.h"

#include <algorithm>

// Building, compiling and linking. Each ends before its call returns, and then calls back.

namespace headrace::opencl {
namespace {

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

/// What messages call a program's text.
constexpr const char* source_name = "opencl-program.cl";

const Builder& builder() {
  return Platform::instance().builder();
}

/// The devices that the host listed, which must be among `all`, or else `all`.
DeviceList chosen_devices(const DeviceList& all, const cl_device_id* devices, cl_uint count) {
  const std::span listed = optional_list(devices, count, CL_INVALID_VALUE);
  for (cl_device_id device : listed)
    position_in(all, device);
  return distinct_devices(listed.empty() ? std::span<const cl_device_id>(handles_of(all)) : listed);
}

/// A step that is given the options as words. If they cannot be split, the log says why.
template <class Step>
Program::Step with_words(const std::string& options, Step step) {
  return [&options, step](DeviceHandle& device, const DeviceProgram& before) {
    std::vector<std::string> words;
    try {
      words = split_options(options);
    } catch (const InputError& error) {
      return failed_build(BuildStatus::bad_options, error);
    }
    return step(device, before, std::move(words));
  };
}

Build without_kernels(ModuleResult result) {
  Build build{.status = result.status, .log = std::move(result.log)};
  if (build.status == BuildStatus::success)
    build.module = std::make_shared<const Module>(std::move(result.module));
  return build;
}

void check_outcome(BuildStatus status, cl_int bad_options, cl_int failure) {
  require(status != BuildStatus::bad_options, bad_options);
  require(status == BuildStatus::success, failure);
}

std::vector<SourceFile> read_headers(cl_uint count, const cl_program* programs,
                                     const char** names) {
  optional_list(names, count, CL_INVALID_VALUE);
  std::vector<SourceFile> headers;
  for (cl_program handle : optional_list(programs, count, CL_INVALID_VALUE)) {
    const Program& header = Program::from(handle);
    const char* name = *names++;
    require(name != nullptr, CL_INVALID_VALUE);
    require(header.origin() == Program::Origin::source, CL_INVALID_OPERATION);
    // Of two with one name, the first counts.
    if (std::ranges::count(headers, name, &SourceFile::name) == 0)
      headers.push_back({name, header.source()});
  }
  return headers;
}

/// The options for maths only permit what the objects were not compiled for, so they do nothing.
ModuleKind read_link_options(const std::string& options) try {
  constexpr std::string_view permissions[] = {
      "-cl-denorms-are-zero", "-cl-no-signed-zeros",   "-cl-no-signed-zeroes",
      "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations",
      "-cl-no-subgroup-ifp"};
  const std::vector<std::string> words = split_options(options);
  const bool library = std::ranges::count(words, "-create-library") != 0;
  for (const std::string& word : words)
    require(word == "-create-library" || (library && word == "-enable-link-options") ||
                std::ranges::count(permissions, word) != 0,
            CL_INVALID_LINKER_OPTIONS);
  return library ? ModuleKind::library : ModuleKind::executable;
} catch (const InputError&) {
  fail(CL_INVALID_LINKER_OPTIONS);
}

/// The inputs' objects and libraries for a device. All of them must have one, or none.
std::vector<std::string> link_inputs(std::span<const cl_program> inputs, DeviceHandle* device) {
  std::vector<std::string> bitcodes;
  for (cl_program handle : inputs) {
    const Program& input = Program::from(handle);
    if (std::ranges::count(input.devices(), device) == 0)
      continue;
    const Program::State state = input.state();
    const DeviceProgram& part = (*state)[position_in(input.devices(), device->handle())];
    require(part.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION);
    if (part.module && part.kind != ModuleKind::executable)
      bitcodes.push_back(part.module->bitcode);
  }
  require(bitcodes.empty() || bitcodes.size() == inputs.size(), CL_INVALID_OPERATION);
  return bitcodes;
}

} // namespace

Build build_binary(DeviceHandle& device, const DeviceProgram& loaded) {
  ModuleResult executable =
      loaded.kind == ModuleKind::executable
          ? ModuleResult{.status = BuildStatus::success, .module = *loaded.module}
          : builder().link({.bitcodes = {loaded.module->bitcode}});
  return build_on_device(std::move(executable), device.device());
}

extern "C" {

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, BuildCallback notify, void* user_data) {
  return guard([&] {
    Program& built = Program::from(program);
    const DeviceList chosen = chosen_devices(built.devices(), devices, count);
    check_callback(notify, user_data);
    require(built.origin() != Program::Origin::link, CL_INVALID_OPERATION);

    const auto step = [&](DeviceHandle& device, const DeviceProgram& before, auto words) {
      if (built.origin() == Program::Origin::binary)
        return build_binary(device, before);
      return builder().build({.source = {source_name, built.source()}, .options = std::move(words)},
                             device.device());
    };
    const std::string text = options ? options : "";
    const BuildStatus status =
        built.rebuild(chosen, text, ModuleKind::executable, with_words(text, step));
    if (notify)
      notify(program, user_data);
    check_outcome(status, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE);
  });
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint header_count,
                        const cl_program* header_programs, const char** header_names,
                        BuildCallback notify, void* user_data) {
  return guard([&] {
    Program& compiled = Program::from(program);
    const DeviceList chosen = chosen_devices(compiled.devices(), devices, count);
    const std::vector headers = read_headers(header_count, header_programs, header_names);
    check_callback(notify, user_data);
    require(compiled.origin() == Program::Origin::source, CL_INVALID_OPERATION);

    const auto step = [&](DeviceHandle& device, const DeviceProgram& /*before*/, auto words) {
      return without_kernels(builder().compile({.source = {source_name, compiled.source()},
                                                .headers = headers,
                                                .options = std::move(words),
                                                .dialect = device.info().dialect}));
    };
    const std::string text = options ? options : "";
    const BuildStatus status =
        compiled.rebuild(chosen, text, ModuleKind::object, with_words(text, step));
    if (notify)
      notify(program, user_data);
    check_outcome(status, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE);
  });
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices,
                         const char* options, cl_uint input_count, const cl_program* input_programs,
                         BuildCallback notify, void* user_data, cl_int* error) {
  BuildStatus status = BuildStatus::success;
  cl_program program = guard(error, [&] {
    Context& owner = Context::from(context);
    DeviceList chosen = chosen_devices(owner.devices(), devices, count);
    const std::span inputs = required_list(input_programs, input_count);
    check_callback(notify, user_data);
    const std::string text = options ? options : "";
    const ModuleKind kind = read_link_options(text);

    DeviceList linkable;
    std::map<const DeviceHandle*, LinkRequest> requests;
    for (DeviceHandle* device : chosen) {
      requests[device] = {link_inputs(inputs, device), kind == ModuleKind::library};
      if (!requests[device].bitcodes.empty())
        linkable.push_back(device);
    }
    require(!linkable.empty(), CL_INVALID_OPERATION);

    auto linked = Ref<Program>::make(owner, std::move(chosen), Program::Origin::link, std::string(),
                                     std::vector<DeviceProgram>());
    status = linked->rebuild(linkable, text, kind, [&](DeviceHandle& device, const DeviceProgram&) {
      ModuleResult result = builder().link(requests[&device]);
      return kind == ModuleKind::library ? without_kernels(std::move(result))
                                         : build_on_device(std::move(result), device.device());
    });
    if (notify)
      notify(linked.handle(), user_data);
    return std::move(linked).give();
  });
  // The host gets the program even so, since the log is in it.
  if (error && status != BuildStatus::success)
    *error = CL_LINK_PROGRAM_FAILURE;
  return program;
}

} // extern "C"
} // namespace headrace::opencl
