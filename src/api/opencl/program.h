#pragma once

#include "api/opencl/context.h"
#include "runtime/build.h"
#include "runtime/module_format.h"

namespace headrace::opencl {

/// What a program is for one of its devices.
struct DeviceProgram {
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string log;
  ModuleKind kind = ModuleKind::executable;
  std::shared_ptr<const Module> module; ///< Null while there is no binary.
  std::vector<std::shared_ptr<DeviceKernel>> kernels;

  [[nodiscard]] bool is_runnable() const {
    return status == CL_BUILD_SUCCESS && kind == ModuleKind::executable;
  }
};

class Program : public Handle<Program, cl_program, CL_INVALID_PROGRAM> {
public:
  enum class Origin { source, binary, link };

  /// A program as it is at one moment, in the order of devices().
  using State = std::shared_ptr<const std::vector<DeviceProgram>>;

  /// While one exists, the program cannot be built again. Each kernel object has one.
  class Attachment {
  public:
    explicit Attachment(Program& program);
    Attachment(const Attachment& other) : Attachment(*other.program_) {}
    ~Attachment();
    [[nodiscard]] Program& program() const { return *program_; }

  private:
    Ref<Program> program_;
  };

  Program(Context& context, DeviceList devices, Origin origin, std::string source,
          std::vector<DeviceProgram> parts);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const DeviceList& devices() const { return devices_; }
  [[nodiscard]] Origin origin() const { return origin_; }
  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] State state() const;

  /// Makes a module of the given kind for one device, from what the program had for it.
  using Step = std::function<Build(DeviceHandle&, const DeviceProgram&)>;
  /// Runs `step` for each of `devices`. A fault in it ends up in the log. Returns the last status
  /// that is not a success, if there is one.
  BuildStatus rebuild(const DeviceList& devices, const std::string& options, ModuleKind kind,
                      const Step& step);

  /// Builds the executable binaries that the host never did, as hosts written for FPGAs expect.
  void build_loaded_executables();

private:
  void begin_build(const std::vector<std::size_t>& positions, const std::string& options);
  void end_build(std::size_t position, ModuleKind kind, Build build);

  Ref<Context> context_;
  DeviceList devices_;
  Origin origin_;
  std::string source_;

  std::once_flag loaded_;
  mutable std::mutex mutex_;
  State state_;
  std::size_t attachments_ = 0;
};

/// For a program that was created with a binary.
Build build_binary(DeviceHandle& device, const DeviceProgram& loaded);

Build failed_build(BuildStatus status, const std::exception& error);

/// The executable of the first device that has one. Fails with CL_INVALID_PROGRAM_EXECUTABLE.
const Module& first_executable(const std::vector<DeviceProgram>& parts);

} // namespace headrace::opencl
