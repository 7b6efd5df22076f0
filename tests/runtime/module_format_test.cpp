#include "runtime/module_format.h"

#include <gtest/gtest.h>

namespace headrace::test {
namespace {

const Module example{.bitcode = std::string("BC\xC0\xDE\0\xFF", 6),
                     .kernels = {{.name = "scale",
                                  .parameters = {{.name = "data",
                                                  .type_name = "float4*",
                                                  .kind = ParameterKind::constant,
                                                  .scalar = ScalarType::f32,
                                                  .components = 4,
                                                  .size = 16,
                                                  .is_restrict = true}},
                                  .required_group_size = Size3{8, 4, 1},
                                  .attributes = "reqd_work_group_size(8,4,1)"}},
                     .print_strings = {"not UTF-8: \xE9\n"}};

TEST(ProgramBinary, KeepsAllOfAModule) {
  const std::string bytes = write_program_binary(ModuleKind::library, example);
  const std::optional<ProgramBinary> read = read_program_binary(bytes);
  ASSERT_TRUE(read);
  EXPECT_EQ(read->kind, ModuleKind::library);
  EXPECT_EQ(read->module.bitcode, example.bitcode);
  EXPECT_EQ(read->module.print_strings, example.print_strings);
  const Signature& kernel = read->module.kernels.at(0);
  EXPECT_EQ(kernel.required_group_size, (Size3{8, 4, 1}));
  EXPECT_EQ(kernel.parameters.at(0).kind, ParameterKind::constant);
  EXPECT_EQ(kernel.parameters.at(0).scalar, ScalarType::f32);
  EXPECT_TRUE(kernel.parameters.at(0).is_restrict);
  EXPECT_EQ(write_program_binary(read->kind, read->module), bytes);
}

TEST(ProgramBinary, StartsWithItsVersion) {
  EXPECT_TRUE(
      write_program_binary(ModuleKind::executable, example).starts_with("HEADRACE-PROGRAM 1\n"));
}

TEST(ProgramBinary, IsRefusedIfAnyByteIsChangedOrCutOff) {
  const std::string bytes = write_program_binary(ModuleKind::executable, example);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 1;
    EXPECT_FALSE(read_program_binary(changed)) << i;
    EXPECT_FALSE(read_program_binary(bytes.substr(0, i))) << i;
  }
}

} // namespace
} // namespace headrace::test
