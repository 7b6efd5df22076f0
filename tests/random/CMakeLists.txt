headrace_test(random
  SOURCES expressions.cpp random_kernel.cpp random_test.cpp scalar_oracle.cpp
  USES headrace_cli)
target_compile_definitions(random_test PRIVATE
  HEADRACE_CLANG="${CMAKE_C_COMPILER}" HEADRACE_ORACLE_PRELUDE="${CMAKE_CURRENT_SOURCE_DIR}/prelude.cl")
# The oracle's code calls back into the test.
set_target_properties(random_test PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(random_test headrace-compiler)
