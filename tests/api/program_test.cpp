#include "api/fixture.h"
#include "support/files.h"
#include "support/scratch_folder.h"

namespace headrace::test {
namespace {

class ProgramFixture : public OnDevice {
protected:
  static cl_int build(cl_program program, const char* options = nullptr) {
    return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }

  cl_program compile(const std::string& source) {
    cl_program program = make_program(source);
    ok(clCompileProgram(program, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr));
    return program;
  }

  cl_program link(std::vector<cl_program> inputs, const char* options = nullptr) {
    return make(clLinkProgram, clReleaseProgram, context, 1, &device, options, inputs.size(),
                inputs.data(), nullptr, nullptr);
  }

  /// That of the first device. The others are skipped.
  static std::string binary_of(cl_program program) {
    const auto sizes = ask_list<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    std::string bytes(sizes.at(0), '\0');
    std::vector<char*> places(sizes.size());
    places[0] = bytes.data();
    ok(clGetProgramInfo(program, CL_PROGRAM_BINARIES, places.size() * sizeof(char*),
                        static_cast<void*>(places.data()), nullptr));
    return bytes;
  }

  cl_program load(const std::string& binary, cl_int* status, cl_int* code) {
    const size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    return clCreateProgramWithBinary(context, 1, &device, &size, &bytes, status, code);
  }

  cl_program reload(cl_program program) {
    return make([&](cl_int* code) { return load(binary_of(program), nullptr, code); },
                clReleaseProgram);
  }

  /// What the program's kernel stores.
  cl_int result_of(cl_program program) {
    cl_kernel kernel = kernel_of(program);
    cl_mem buffer = make_buffer({0});
    set_arguments(kernel, buffer);
    ok(launch(kernel, 1));
    return read(buffer).at(0);
  }

  cl_uint binary_type(cl_program program) {
    return ask<cl_uint>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
  }
};

FOR_EACH_DEVICE(Programs, ProgramFixture);

constexpr const char* store_value = "kernel void k(global int* p) { *p = VALUE; }";
constexpr const char* caller = "int answer(void); kernel void k(global int* p) { *p = answer(); }";
constexpr const char* callee = "int answer(void) { return 42; }";

TEST_P(Programs, AnErrorIsLoggedAndTheNextBuildMaySucceed) {
  cl_program program = make_program(store_value);
  int calls = 0;
  const auto count = [](cl_program, void* counter) { ++*static_cast<int*>(counter); };
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, nullptr, count, &calls), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(calls, 1);
  EXPECT_THAT(log_of(program), HasSubstr(":1:37: error: use of undeclared identifier 'VALUE'"));
  EXPECT_EQ(ask<cl_int>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_ERROR);
  EXPECT_EQ(refusal(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);

  ok(build(program, "-D'VALUE=3 + 4'"));
  EXPECT_EQ(refusal(clCreateKernel, program, "other"), CL_INVALID_KERNEL_NAME);
  EXPECT_EQ(result_of(program), 7);
  EXPECT_EQ(build(program), CL_INVALID_OPERATION) << "a kernel is attached";
}

TEST_P(Programs, BadOptionsHaveTheirOwnCode) {
  cl_program program = make_program(increment_source);
  EXPECT_EQ(build(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
  EXPECT_EQ(build(program, "-I'open"), CL_INVALID_BUILD_OPTIONS);
  EXPECT_EQ(log_of(program), "error: the build options lack a closing '\n");
  cl_program object = compile(callee);
  EXPECT_EQ(refusal(clLinkProgram, context, 0, nullptr, "-enable-link-options", 1, &object, nullptr,
                    nullptr),
            CL_INVALID_LINKER_OPTIONS);
}

TEST_P(Programs, SourceIsJoinedFromItsStrings) {
  const char* strings[] = {"kernel void a() {}ignored", "kernel void b() {}", "//"};
  const size_t lengths[] = {18, 0, 3};
  cl_program program =
      make(clCreateProgramWithSource, clReleaseProgram, context, 3, strings, lengths);
  EXPECT_EQ(ask_text(clGetProgramInfo, program, CL_PROGRAM_SOURCE),
            "kernel void a() {}kernel void b() {}//");
  ok(build(program));
  EXPECT_EQ(ask_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "a;b");
  cl_kernel kernels[2];
  EXPECT_EQ(clCreateKernelsInProgram(program, 1, kernels, nullptr), CL_INVALID_VALUE);
  ok(clCreateKernelsInProgram(program, 2, kernels, nullptr));
  EXPECT_EQ(ask_text(clGetKernelInfo, kernels[1], CL_KERNEL_FUNCTION_NAME), "b");
  for (cl_kernel kernel : kernels)
    ok(clReleaseKernel(kernel));
  EXPECT_EQ(build(program), CL_SUCCESS);
}

TEST_P(Programs, AChangedHeaderIsNotHiddenByTheCache) {
  const ScratchFolder folder;
  create_folder(folder / "a b");
  const std::string options = "-I\"" + (folder / "a b").string() + "\"";
  for (const int value : {1, 2}) {
    write_file(folder / "a b/value.h", "#define VALUE " + std::to_string(value));
    cl_program program = make_program("#include <value.h>\n" + std::string(store_value));
    ok(build(program, options.c_str()));
    EXPECT_EQ(result_of(program), value);
  }
}

TEST_P(Programs, CompileWithEmbeddedHeaders) {
  cl_program header = make_program("#define VALUE 5");
  const char* name = "lib/value.h";
  cl_program program = make_program("#include \"lib/value.h\"\n" + std::string(store_value));
  ok(clCompileProgram(program, 0, nullptr, nullptr, 1, &header, &name, nullptr, nullptr));
  EXPECT_EQ(binary_type(program), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  EXPECT_EQ(refusal(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(result_of(link({program})), 5);
}

TEST_P(Programs, ObjectsAndLibrariesLinkAfterBeingSaved) {
  cl_program library = reload(link({compile(callee)}, "-create-library"));
  EXPECT_EQ(binary_type(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  EXPECT_EQ(result_of(link({reload(compile(caller)), library})), 42);
}

TEST_P(Programs, AFailedLinkGivesAProgramWithTheLog) {
  cl_program object = compile(caller);
  cl_int code = CL_SUCCESS;
  cl_program failed = clLinkProgram(context, 0, nullptr, "", 1, &object, nullptr, nullptr, &code);
  EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
  EXPECT_THAT(log_of(failed), HasSubstr("answer"));
  ok(clReleaseProgram(failed));

  const cl_program mixed[] = {object, make_program(callee)};
  EXPECT_EQ(refusal(clLinkProgram, context, 0, nullptr, "", 2, mixed, nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_P(Programs, ABinaryFromOneDeviceRunsOnAnother) {
  cl_program original = make_program(store_value);
  ok(build(original, "-DVALUE=6"));
  cl_program loaded = reload(original);
  EXPECT_EQ(binary_type(loaded), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  ok(build(loaded));
  EXPECT_EQ(result_of(loaded), 6);
  EXPECT_EQ(result_of(reload(original)), 6) << "an executable needs no build";
}

TEST_P(Programs, ADamagedBinaryIsRefused) {
  std::string binary = binary_of(compile(callee));
  binary[binary.size() / 2] ^= 1;
  cl_int status = CL_SUCCESS;
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(load(binary, &status, &code), nullptr);
  EXPECT_EQ(status, CL_INVALID_BINARY);
  EXPECT_EQ(code, CL_INVALID_BINARY);
}

TEST_P(Programs, AKernelRunsOnlyWhereItWasBuilt) {
  if (devices.size() == 1)
    GTEST_SKIP() << "the context has no other device";
  cl_program program = make_program("kernel void k() {}");
  ok(clBuildProgram(program, 1, devices.data(), nullptr, nullptr, nullptr));
  EXPECT_EQ(launch(kernel_of(program), 1), CL_INVALID_PROGRAM_EXECUTABLE);
}

} // namespace
} // namespace headrace::test
