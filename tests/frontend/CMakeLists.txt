# Every function that OpenCL C declares for our dialect, from the header that lists them all.
foreach(standard CL1.2 CL3.0)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/declarations-${standard}.txt)
  add_custom_command(OUTPUT ${output}
    COMMAND ${OPENCL_CLANG} --target=nvptx64 -cl-std=${standard} -cl-no-stdinc -fsyntax-only
            -Xclang -cl-ext=${BUILTIN_EXTENSIONS} -Xclang -ast-dump
            -x cl ${CLANG_HEADERS}/opencl-c.h | grep FunctionDecl > ${output}
    COMMENT "Listing the built-in functions of ${standard}")
  list(APPEND declarations ${output})
endforeach()

headrace_test(frontend LLVM
  SOURCES accuracy_test.cpp builtins_test.cpp compile_test.cpp conversions_test.cpp link_test.cpp
          load_kernel_test.cpp printf_test.cpp programs.cpp scalar_kernel.cpp xilinx_test.cpp
          ${declarations}
  USES headrace_frontend)
target_compile_definitions(frontend_test PRIVATE DECLARATIONS="${CMAKE_CURRENT_BINARY_DIR}")
target_precompile_headers(frontend_test PRIVATE <gmock/gmock.h> <fmt/format.h> <cmath> <random>)
