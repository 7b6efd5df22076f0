headrace_library(fake_cuda SOURCES fake_cuda.cpp USES headrace_devices)
target_include_directories(headrace_fake_cuda PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(headrace_fake_cuda PRIVATE -O0)

headrace_test(gpu SOURCES device_test.cpp ptx_test.cpp USES headrace_fake_cuda)
add_dependencies(gpu_test headrace-compiler)

find_program(PTXAS ptxas)
if(PTXAS)
  target_compile_definitions(gpu_test PRIVATE PTXAS="${PTXAS}")
endif()
