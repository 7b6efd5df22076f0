find_package(OpenCL REQUIRED)

# The API over every device that the tests run on.
headrace_icd(test_icd headrace-test test_devices.cpp)
target_link_libraries(test_icd PRIVATE headrace_fake_cuda)

headrace_test(api
  SOURCES buffer_test.cpp event_test.cpp fixture.cpp kernel_test.cpp language_test.cpp
          maths_test.cpp platform_test.cpp process_test.cpp program_test.cpp
  USES OpenCL::OpenCL headrace_support)
target_precompile_headers(api_test PRIVATE <gmock/gmock.h> <filesystem>)
target_compile_definitions(api_test PRIVATE HEADRACE_BUILD="${PROJECT_BINARY_DIR}")
add_dependencies(api_test headrace_icd test_icd)
