#include "devices/cpu/loaded_code.h"
#include "devices/fake_back_end.h"
#include "support/error.h"

namespace headrace::cpu_device {
namespace {

auto is_refused(const std::string& message) {
  return testing::ThrowsMessage<InternalError>(testing::StrEq(message));
}

TEST(LoadedCode, FixupsReachTheImageAndTheMathsLibrary) {
  CodeImage image{.bytes = jump_to(0).bytes + jump_to(0).bytes,
                  .fixups = {{8, "floor"}, {24, ""}},
                  .entry = 16};
  const LoadedCode code(image);
  EXPECT_EQ(
      reinterpret_cast<double (*)(double)>(reinterpret_cast<std::uintptr_t>(code.entry()))(2.5), 2);
}

TEST(LoadedCode, RefusesAnImageThatItCannotLink) {
  CodeImage image = jump_to(0);
  const auto load = [&] { const LoadedCode code(image); };
  image.fixups = {{8, "no_such_function"}};
  EXPECT_THAT(load,
              is_refused("the code calls 'no_such_function', which the C library does not have"));
  image.fixups = {{9, ""}};
  EXPECT_THAT(load, is_refused("a fixup lies outside its code"));
  image.entry = 16;
  EXPECT_THAT(load, is_refused("the code's entry lies outside it"));
}

} // namespace
} // namespace headrace::cpu_device
