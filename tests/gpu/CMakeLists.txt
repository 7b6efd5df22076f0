headrace_library(fake_cuda SOURCES fake_cuda.cpp USES headrace_devices)
target_include_directories(headrace_fake_cuda PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(headrace_fake_cuda PRIVATE -O0)
