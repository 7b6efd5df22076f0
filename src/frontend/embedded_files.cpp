#include "frontend/embedded_files.h"

// The assembler copies megabytes at once, where `#embed` would make the compiler hold them.
asm(R"(
  .pushsection .rodata
  .balign 16
headrace_builtins_begin:
  .incbin ")" HEADRACE_BUILTIN_ARCHIVE R"("
headrace_builtins_end:
  .byte 0
headrace_header_begin:
  .ascii "#pragma clang system_header\n"
  .incbin ")" HEADRACE_BASE_HEADER R"("
  .incbin ")" HEADRACE_HEADER_FIXES R"("
  .incbin ")" HEADRACE_XILINX_HEADER R"("
headrace_header_end:
  .byte 0
headrace_declarations_begin:
  .ascii "#pragma clang system_header\n"
  .incbin ")" HEADRACE_DECLARATIONS R"("
headrace_declarations_end:
  .byte 0
  .popsection
)");

#pragma GCC visibility push(hidden)
extern "C" const char headrace_builtins_begin[], headrace_builtins_end[];
extern "C" const char headrace_header_begin[], headrace_header_end[];
extern "C" const char headrace_declarations_begin[], headrace_declarations_end[];
#pragma GCC visibility pop

namespace headrace::frontend {

std::string_view base_header() {
  return {headrace_header_begin, headrace_header_end};
}

std::string_view declarations_header() {
  return {headrace_declarations_begin, headrace_declarations_end};
}

std::string_view builtin_archive() {
  return {headrace_builtins_begin, headrace_builtins_end};
}

} // namespace headrace::frontend
